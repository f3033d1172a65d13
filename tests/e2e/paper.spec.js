import { getEdgeCaseFixturePath, expect, test } from "./support";

test("a dataset is selected from the menu, is fetched once, and has the paper's settings", async ({
  app,
  page,
  mirror,
}) => {
  await app.openHash(`data=${mirror.url}`);
  await app.getField("Built-in graph").selectOption("citeseer");
  await app.expectText("nodes", 3327);
  await app.clickButton("Use the paper's settings");
  await expect
    .poll(() => app.getHashParams())
    .toMatchObject({ model: "npivgae", hidden: "128", latent: "32" });
  await page.reload();
  await app.expectText("nodes", 3327);
  expect(mirror.requestedFiles).toHaveLength(6);
});

test("a failed download names the files to drop, and keeps the current graph", async ({
  app,
  page,
  context,
  mirror,
}) => {
  await app.openHash(`data=${mirror.url}/corrupt`);
  await app.getField("Built-in graph").selectOption("cora");
  await expect(page.getByRole("alert")).toContainText(
    /not the published data.*ind\.cora\.test\.index/,
  );
  await context.setOffline(true);
  await app.getField("Built-in graph").selectOption("pubmed");
  await expect(page.getByRole("alert")).toContainText("ind.pubmed.allx");
  await app.expectText("nodes", 400);
  await expect(app.getField("Built-in graph")).toHaveValue("communities");
});

test("a reproduction stops, survives a reload, resumes and is exported", async ({
  app,
  page,
  siteUrl,
  mirror,
}) => {
  test.slow();
  await page.goto(`${siteUrl}#view=paper&part=figure2&data=${mirror.url}`);
  const runs = page.getByTestId("runs");
  await expect(runs).toHaveText("0 of 9 runs");
  await app.clickButton("Run");
  await expect(runs).toHaveText("1 of 9 runs");
  await app.clickButton("Stop");
  await page.reload();
  await expect(runs).toHaveText(/[1-8] of 9 runs/);
  await app.clickButton("Resume");
  await expect(runs).toHaveText("9 of 9 runs", { timeout: 300_000 });
  expect(String(await app.downloadFile("CSV"))).toMatch(/\nTADW,Cora,[\d.]+,[\d.]+,3,\n/);
  expect(String(await app.downloadFile("Markdown"))).toMatch(/\| NPIVGAE \| [\d.]+ ± [\d.]+ \|/);
});

test("the paper's figures are made on the user's graph, and their runs stay out of localStorage", async ({
  app,
  page,
}) => {
  await app.openHash();
  await app.dropFiles(getEdgeCaseFixturePath("both-directions-and-loops/edges.txt"));
  await app.expectText("edges", 70);
  await app.clickButton("Paper");
  await page.getByRole("button", { name: "Figure 4" }).click();
  await app.expectText("runs", "0 of 4 runs");
  await app.clickButton("Run");
  await app.expectText("runs", "4 of 4 runs");
  expect(
    String(await app.downloadFile("CSV"))
      .trim()
      .split("\n"),
  ).toHaveLength(1 + 4 * 32);
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test("labels are classified, and the missing ones predicted and saved", async ({ app, page }) => {
  await app.openHash("view=labels&model=npivgae&steps=50&labels=5");
  await expect(page.getByText("tested on the other 380")).toBeVisible();
  expect(await app.readNumber("accuracy")).toBeGreaterThan(90);
  await app.getField("Classifier").selectOption("joint");
  await app.submitField("Labels per class", "10");
  await expect(page.getByText("tested on the other 360")).toBeVisible();

  const nodeIndices = Array.from({ length: 20 }, (_, i) => i);
  const edges = nodeIndices.flatMap((i) =>
    nodeIndices.filter((j) => j < i && i % 2 === j % 2).map((j) => `n${i},n${j}`),
  );
  const rows = nodeIndices.map((i) => `n${i},${i === 3 ? "" : ["even", "<b>odd"][i % 2]}`);
  await app.dropFiles(["e.csv", edges.join("\n")], ["n.csv", `id,class\n${rows.join("\n")}`]);
  await expect(
    page.getByRole("region", { name: "Missing labels" }).getByRole("listitem"),
  ).toHaveText(/n3\s*<b>odd\s*\d+%/);
  expect(String(await app.downloadFile("Save all as CSV"))).toMatch(
    /\nn3,,<b>odd,[\d.]+,missing\n/,
  );
});

for (const [method, label] of [
  ["tsne", "t-SNE"],
  ["umap", "UMAP"],
]) {
  test(`${label} projects a finished run of three or more nodes, and can be cancelled`, async ({
    app,
    page,
  }) => {
    await app.openHash(
      `model=gae&pace=full&steps=30&nodes=5000&pairs=sampled&projection=${method}`,
    );
    await expect(page.getByRole("progressbar", { name: label })).toBeVisible();
    await app.clickButton("Cancel");
    await expect.poll(() => page.workers().length).toBe(1);

    await app.dropFiles(["three.txt", "a b\nb c"]);
    await app.expectText("nodes", 3);
    await app.getField("Projection").selectOption(method);
    await expect(page.getByText(`${label} of each node's embedding`)).toBeVisible();
    await expect(page.getByRole("progressbar")).toHaveCount(0);
    expect((await app.readCanvasStats("projection"))[0].coloredPixelCount).toBeGreaterThan(50);
  });
}

test("the baselines train side by side, with their model-specific curves", async ({
  app,
  page,
}) => {
  await app.openHash(
    "view=compare&pace=full&nodes=100&steps=10&lanes=model:arvge;model:evgae;model:line;model:tadw",
  );
  await app.expectText("step", 10);
  await expect(page.getByRole("figure", { name: "ARVGE: contest" })).toContainText(
    /discriminator\s*1\.\d/,
  );
  await expect(page.getByRole("figure", { name: "EVGAE: use of each epitome" })).toBeVisible();
});
