import { expect, test } from "./support";

test("the page opens on a built-in graph, already training", async ({ app, page }) => {
  await app.openHash();
  await app.expectText("nodes", 400);
  await app.expectText("step", 200);
  expect(await app.readNumber("test-auc")).toBeGreaterThan(75);
  const size = await page.locator("html").evaluate((html) => [html.scrollWidth, html.scrollHeight]);
  expect(size).toEqual([1366, 768]);
});

test("every built-in graph opens", async ({ app, page }) => {
  await app.openHash();
  const menu = page.getByLabel("Built-in graph");
  for (const [name, nodes, edges] of [
    ["karate", 34, 78],
    ["lesmis", 77, 254],
  ]) {
    await menu.selectOption(name);
    await app.expectText("nodes", nodes);
    await app.expectText("edges", edges);
  }
  for (const [name, classes] of [
    ["across", 4],
    ["overlapping", 8],
    ["core-periphery", 4],
  ]) {
    await menu.selectOption(name);
    await app.expectText("classes", classes);
    expect(app.getHashParams().graph).toBe(name);
  }
  await page.getByLabel("Nodes slider").press("ArrowRight");
  await app.expectText("nodes", 600);
});

test("Pause stops training, Step takes one step, and Reset repeats the same run", async ({
  app,
  page,
}) => {
  await app.openHash("model=npivgae&steps=100");
  await app.clickButton("Reset");
  await app.expectText("step", 0);
  await app.clickButton("Play");
  await expect(app.stepCounter).not.toHaveText("0");
  await app.clickButton("Pause");
  await page.waitForTimeout(500);
  const pausedStep = await app.readNumber("step");
  await page.waitForTimeout(500);
  await app.clickButton("Step");
  await app.expectText("step", pausedStep + 1);
  await app.clickButton("Play");
  await app.expectText("step", 100);
  const scores = await page.getByRole("table").textContent();

  await page.goto("about:blank");
  await app.openHash("model=npivgae&steps=100&pace=full");
  await app.expectText("step", 100);
  expect(await page.getByRole("table").textContent()).toBe(scores);
});

test("β applies in mid-run, while a new latent size restarts the run", async ({ app, page }) => {
  await app.openHash("model=vgae");
  await app.clickButton("Reset");
  for (let step = 0; step < 3; step++) await app.clickButton("Step");
  await app.expectText("step", 3);
  const before = await app.readCurveValue("Prior term");
  await app.submitField("Prior weight β", "1000");
  await app.clickButton("Step");
  await app.expectText("step", 4);
  expect(await app.readCurveValue("Prior term")).toBeGreaterThan(300 * before);
  await expect(page.getByTestId("curves")).toContainText("changed");

  await app.submitField("Latent", "5");
  await app.expectText("step", 0);
  await expect(page.getByTestId("pi")).toContainText("5 × 5");
  expect(app.getHashParams()).toMatchObject({ model: "vgae", beta: "1000", latent: "5" });
});

test("a finished run continues for more steps, and restarts for a new model", async ({
  app,
  page,
}) => {
  await app.openHash("model=vgae&prior=flat&steps=20&pace=full");
  await app.expectText("step", 20);
  await app.submitField("Steps", "30");
  await app.expectText("step", 30);
  await app.getField("Model").selectOption("gae");
  await expect(page.getByRole("figure", { name: "Prior term" })).toHaveCount(0);
  await app.expectText("step", 30);
});

test("an invalid value is rejected by name, and the control reverts", async ({ app, page }) => {
  await app.openHash();
  await app.submitField("Learning rate", "fast");
  await expect(page.getByRole("alert")).toHaveText(/^rate must be .* not "fast"$/);
  await expect(app.getField("Learning rate")).toHaveValue("0.01");
  await app.expectText("step", 200);
});

test("invalid URL values are reported and ignored, and an edited URL is applied", async ({
  app,
  page,
}) => {
  await app.openHash("model=vgea&graph=moon&steps=15");
  await expect(page.getByRole("alert")).toContainText(
    /model must be .*"vgea".*graph must be .*"moon"/,
  );
  await app.expectText("step", 15);

  await app.openHash("graph=karate&steps=25&seed=random");
  await app.expectText("nodes", 34);
  await app.expectText("step", 25);
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(app.getHashParams().seed).toMatch(/^\d+$/);
});

test("a URL that exceeds the size limits falls back to the default graph", async ({
  app,
  page,
}) => {
  await app.openHash("model=vgae&nodes=200000&pairs=all");
  await expect(page.getByRole("alert")).toContainText("pairs must be sampled");
  await app.expectText("nodes", 400);
});

test("edges are drawn on demand, and Π gives its values on hover", async ({ app, page }) => {
  await app.openHash("model=gae&pace=full");
  await app.expectText("step", 200);
  const [withoutEdges] = await app.readCanvasStats("projection");
  await app.getField("Edges").check();
  await expect
    .poll(async () => (await app.readCanvasStats("projection"))[0].checksum)
    .not.toBe(withoutEdges.checksum);

  await page.getByLabel("Heat-map of Π", { exact: true }).hover({ position: { x: 3, y: 3 } });
  await expect(page.getByRole("tooltip")).toHaveText("1 units 0 and 0");
  await page.getByLabel("Heat-map of Π", { exact: true }).hover({ position: { x: 24, y: 3 } });
  await expect(page.getByRole("tooltip")).toHaveText("0 units 0 and 1");
});

test("a browser without relaxed SIMD loads the simd128 build, which reaches the same loss", async ({
  app,
  page,
  context,
}) => {
  const wasmUrls = new Set();
  context.on(
    "request",
    (request) => request.url().endsWith(".wasm") && wasmUrls.add(request.url()),
  );
  const trainAndReadLoss = async () => {
    await page.goto("about:blank");
    await app.openHash("model=npivgae&steps=30&pace=full");
    await app.expectText("step", 30);
    return app.readCurveValue("Reconstruction");
  };
  const relaxedLoss = await trainAndReadLoss();
  await context.route("**/engine.worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({
      response,
      body: `WebAssembly.validate = () => false;${await response.text()}`,
    });
  });
  expect(await trainAndReadLoss()).toBeCloseTo(relaxedLoss, 2);
  expect(wasmUrls.size).toBe(2);
});

test("shard workers do not change any result", async ({ app, page, context }) => {
  const trainAndReadResults = async () => {
    await app.openHash("model=npivgae&nodes=1500&steps=150");
    await app.expectText("step", 150);
    return [
      await app.readCanvasStats("pi"),
      await app.readNumber("test-ap"),
      page.workers().length,
    ];
  };
  const parallelResults = await trainAndReadResults();
  await context.route(/worker.*\.js$/, async (route) => {
    const singleCorePatch =
      'Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });';
    const response = await route.fetch();
    await route.fulfill({ response, body: singleCorePatch + (await response.text()) });
  });
  await page.goto("about:blank");
  const serialResults = await trainAndReadResults();
  expect(serialResults.slice(0, 2)).toEqual(parallelResults.slice(0, 2));
  if (await page.evaluate(() => navigator.hardwareConcurrency > 1))
    expect(parallelResults[2]).toBeGreaterThan(serialResults[2]);
});

test("a failed fetch of the trainer module shows an alert", async ({ page, context, siteUrl }) => {
  await context.route("**/*.wasm", (route) => route.abort());
  await page.goto(siteUrl);
  await expect(page.getByRole("alert")).toContainText("The core did not load");
});
