import { getEdgeCaseFixturePath, expect, test } from "./support";

const SMALL_COMPARISON_HASH = "view=compare&pace=full&nodes=100&degree=10&steps=100";
const getRunRegion = (page, runNumber) => page.getByRole("region", { name: `Run ${runNumber}` });
const readActiveUnitCounts = async (page) =>
  (await page.getByTestId("active").allTextContents()).map(Number);

test("raising β collapses the normal prior and not Jeffreys', and the slider replays it", async ({
  app,
  page,
}) => {
  await app.openHash(SMALL_COMPARISON_HASH);
  await app.expectText("step", 100);
  const before = await readActiveUnitCounts(page);
  const canvases = await app.readCanvasStats("lane");
  expect(Math.min(...before)).toBeGreaterThan(2);
  for (const { coloredPixelCount } of canvases) expect(coloredPixelCount).toBeGreaterThan(200);

  await app.submitField("Prior weight β", "500");
  await app.expectText("step", 200);
  const [normal, , jeffreys] = await readActiveUnitCounts(page);
  expect([normal, jeffreys > 2]).toEqual([0, true]);

  await page.getByLabel("Replay").fill("100");
  await app.expectText("replayed", 100);
  expect(await readActiveUnitCounts(page)).toEqual(before);
});

test("runs are added, changed and removed, and the URL hash stores them", async ({ app, page }) => {
  await app.openHash(SMALL_COMPARISON_HASH);
  await app.clickButton("Add a run");
  await getRunRegion(page, 4).getByLabel("Model").selectOption("npivgae");
  await getRunRegion(page, 2).getByRole("button", { name: "Remove this run" }).click();
  await getRunRegion(page, 1).getByLabel("Prior width σ₀", { exact: true }).fill("30");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => app.getHashParams().lanes)
    .toBe("prior:normal,sigma0:30;prior:jeffreys;model:npivgae");
  await page.reload();
  await expect(getRunRegion(page, 3).getByLabel("Model")).toHaveValue("npivgae");
  await page.getByLabel("Show Π").check();
  await expect(page.getByLabel("Heat-map of Π", { exact: true })).toHaveCount(3);
});

test("a sweep completes, a point opens its run, and another graph's sweep is never shown", async ({
  app,
  page,
}) => {
  await app.openHash(`${SMALL_COMPARISON_HASH}&chart=sweep`);
  await app.clickButton("Start the sweep");
  const chart = page.getByRole("figure", { name: "Active units" });
  await expect(chart.locator("circle")).toHaveCount(18);
  await expect(page.getByRole("figure", { name: "Distortion" }).locator("circle")).toHaveCount(6);

  await chart.getByRole("button", { name: "normal, β = 300: 0 ± 0" }).press("Enter");
  await expect(app.getField("Prior weight β")).toHaveValue("300");
  await expect(page.getByTestId("active").first()).toHaveText("0");
  await app.expectText("step", 100);
  await expect(chart.locator("circle")).toHaveCount(18);

  await app.dropFiles(getEdgeCaseFixturePath("both-directions-and-loops/edges.txt"));
  await app.expectText("edges", 70);
  await expect(chart).toHaveCount(0);
  await expect(page.getByTestId("auc").first()).toHaveText(/\d/);
});

test("a sweep can be cancelled", async ({ app, page }) => {
  await app.openHash("view=compare&chart=sweep&steps=100000");
  await app.clickButton("Start the sweep");
  await expect(page.getByRole("progressbar", { name: "Sweeping" })).toBeVisible();
  const workerCount = page.workers().length;
  await app.clickButton("Cancel");
  await expect.poll(() => page.workers().length).toBeLessThan(workerCount);
});

test("graphs are sampled from each posterior, and only from a proper prior", async ({
  app,
  page,
}) => {
  await app.openHash(`${SMALL_COMPARISON_HASH}&chart=graphs`);
  await expect(page.getByText("this prior is improper")).toHaveCount(2);
  await expect(page.getByTestId("gallery").locator("canvas")).toHaveCount(5);
  const first = await app.readCanvasStats("gallery");
  await app.clickButton("Draw again");
  await expect.poll(async () => (await app.readCanvasStats("gallery"))[1]).not.toEqual(first[1]);
});

test("the URL hash hides parts of the page, and its invalid values are reported", async ({
  app,
  page,
}) => {
  await app.openHash(
    `${SMALL_COMPARISON_HASH}&hide=header,graph,lanes,seed&lanes=prior:flat;seed:2`,
  );
  await expect(page.getByRole("alert")).toContainText('not "seed"');
  await expect(page.getByRole("heading", { name: "VGAE, Flat" })).toBeVisible();
  await expect(app.getField("Prior weight β")).toBeVisible();
  for (const name of ["Views", "Built-in graph", "Seed", "Model"]) {
    await expect(app.getField(name)).toHaveCount(0);
  }
});

test("every control has a tooltip", async ({ app, page }) => {
  await app.openHash(SMALL_COMPARISON_HASH);
  await expect(getRunRegion(page, 1)).toBeVisible();
  const controlsWithoutTitle = await page
    .locator("button, select, input")
    .evaluateAll((controls) =>
      controls.filter((control) => !control.closest("[title]")).map((control) => control.outerHTML),
    );
  expect(controlsWithoutTitle).toEqual([]);
});
