import { expect, test } from "./support";

const readCanvasImages = (page) =>
  page
    .locator("main canvas")
    .evaluateAll((canvases) => canvases.map((canvas) => canvas.toDataURL()));

test("training finds the planted blocks, and one click switches to the paper's model", async ({
  app,
  page,
}) => {
  await app.openHash("graph=across");
  await app.clickButton("Reset");
  await app.expectText("step", 0);
  await expect(page.getByLabel("Patterns")).toHaveText("No strong pattern.");
  await app.clickButton("Play");
  await app.expectText("step", 200);
  const pattern =
    /^\s*Blocks \d and \d link to each other [2-4]\d times more than within themselves/;
  await expect(page.getByLabel("Patterns").getByRole("listitem")).toHaveText([pattern, pattern]);

  const [before] = await app.readCanvasStats("projection");
  await page.getByLabel("Heat-map of Π", { exact: true }).hover({ position: { x: 5, y: 5 } });
  await expect
    .poll(async () => (await app.readCanvasStats("projection"))[0].coloredPixelCount)
    .toBeLessThan(0.7 * before.coloredPixelCount);

  await app.clickButton("See the paper's Π");
  await expect(page.getByTestId("pi")).toContainText("its equations do not make it so");
  expect(app.getHashParams().model).toBe("npivgae");
});

test("hovering over a cell of Π highlights its blocks in the other views", async ({
  app,
  page,
}) => {
  await app.openHash("view=blocks&pace=full");
  await app.expectText("step", 200);
  const before = await readCanvasImages(page);
  expect(before).toHaveLength(4);
  await page
    .getByLabel("Π, the model's rates", { exact: true })
    .hover({ position: { x: 5, y: 5 } });
  await expect(page.getByRole("tooltip")).toHaveText(/^0\.1\d* links per pair blocks 0 and 0$/);
  (await readCanvasImages(page)).forEach((after, index) => expect(after).not.toBe(before[index]));
  await expect(page.locator(".highlighted")).toHaveText([
    /Block 0 is a community/,
    /100 nodes.*[A-D] \(100%\)/s,
  ]);
});

test("the nodes in two blocks are listed, and any node can be found", async ({ app, page }) => {
  await app.openHash("view=blocks&pace=full&graph=overlapping&degree=40");
  await app.expectText("step", 200);
  const rows = page.getByRole("list", { name: "Memberships" }).getByRole("listitem");
  // Nodes with an index of 320 or more have a planted membership of 0.5 in each of two blocks.
  const listedNodes = (await rows.allInnerTexts()).map((text) => parseInt(text));
  expect(listedNodes.filter((node) => node >= 320).length).toBeGreaterThan(70);
  expect(listedNodes.filter((node) => node < 320).length).toBeLessThan(8);
  await page.getByLabel("Find a node").fill("123");
  await expect(rows).toHaveText([/123\s+\d: (9\d|>99|100)%/]);
});

test("the model selection scores are shown, and the selection can be overridden", async ({
  app,
  page,
}) => {
  await app.openHash("view=blocks&pace=full");
  await expect(page.getByRole("heading", { name: "4 blocks, plain" })).toBeVisible();
  await page.getByRole("button", { name: /^2 blocks, degree-corrected: \d+ bits/ }).press("Enter");
  await expect(page.getByRole("heading", { name: "2 blocks, degree-corrected" })).toBeVisible();
  expect(app.getHashParams()).toMatchObject({ latent: "2", corrected: "yes" });
  await app.clickButton("Choose from the data");
  await expect(page.getByRole("heading", { name: "4 blocks, plain" })).toBeVisible();
});

test("a graph with no structure is reported as having none", async ({ app, page }) => {
  await app.openHash("contrast=1&pace=full");
  await app.expectText("step", 200);
  await expect(page.getByLabel("Patterns")).toContainText("No block structure was found");
});
