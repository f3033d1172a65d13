// Node details, selection and what-if edits in the Explore tab.

import { expect, test } from "./support";

const KARATE_HASH = "graph=karate&model=npivgae&view=explore&pace=full&steps=80";

test("a node is found, described, and stays selected in other tabs", async ({ app, page }) => {
  await app.openHash("graph=lesmis&view=explore&pace=full&model=blocks&steps=40");
  await app.expectText("step", 40);
  const rows = page.getByRole("table", { name: "Nodes" }).locator("tbody tr");
  await expect(rows.first()).toContainText("Valjean");
  await app.clickButton("node");
  await expect(rows.first()).toContainText("Anzelma");

  await app.submitField("Find a node", "napoleon");
  await expect(page.getByTestId("dossier")).toContainText(/Napoleon[^]*degree\s*1[^]*in block/);
  await expect(page.getByRole("list", { name: "Neighbours" })).toHaveText(/^Myriel\s+Cut$/);
  await expect(page.getByRole("list", { name: "Likely links" }).getByRole("listitem")).toHaveCount(
    8,
  );
  await app.clickButton("Blocks");
  await expect(page.getByRole("list", { name: "Memberships" })).toHaveText(/^Napoleon/);
});

test("a lasso selects what it surrounds, in both plots and the table", async ({ app, page }) => {
  await app.openHash(KARATE_HASH);
  await app.expectText("step", 80);
  const canvas = page.getByTestId("projection").locator("canvas");
  const { x, y, width, height } = await canvas.boundingBox();
  const drawLasso = async (widthFraction) => {
    await page.getByTestId("projection").getByRole("button", { name: "Lasso" }).click();
    await page.mouse.move(x + 3, y + height - 3);
    await page.mouse.down();
    for (const [xFraction, yFraction] of [
      [widthFraction, 1],
      [widthFraction, 0],
      [0, 0],
      [0, 0.9],
    ]) {
      await page.mouse.move(x + xFraction * width, y + yFraction * height, { steps: 3 });
    }
    await page.mouse.up();
  };
  await drawLasso(1);
  await expect(page.getByRole("heading", { name: "34 selected nodes" })).toBeVisible();
  const [allSelected] = await app.readCanvasStats("drawing");
  await drawLasso(0.5);
  await expect(page.getByRole("heading", { name: /^[12]?\d selected nodes/ })).toBeVisible();
  await expect
    .poll(async () => (await app.readCanvasStats("drawing"))[0].coloredPixelCount)
    .toBeLessThan(allSelected.coloredPixelCount);

  await canvas.press("Escape");
  await expect(page.getByRole("heading", { name: "34 nodes" })).toBeVisible();
  await page.mouse.move(0, 0);
  const initialZoom = await app.readCanvasStats("projection");
  await canvas.press("+");
  await expect.poll(() => app.readCanvasStats("projection")).not.toEqual(initialZoom);
  await app.clickButton("Zoom out");
  await page.mouse.move(0, 0);
  await expect.poll(() => app.readCanvasStats("projection")).toEqual(initialZoom);
});

test("nodes are colored by any column, and the URL never names a column of the user's", async ({
  app,
  page,
}) => {
  await app.openHash("view=explore&pace=full&steps=5");
  const nodeTable = "id,class,<b>city\na,x,Oslo\nb,y,Oslo\nc,x,Rome\nd,y,Rome\n";
  await app.dropFiles(["edges.csv", "source,target\na,b\nb,c\nc,d\n"], ["nodes.csv", nodeTable]);
  await app.expectText("nodes", 4);
  await app.getField("Colour by").selectOption({ label: "By <b>city" });
  await expect(page.getByRole("list", { name: "Colours" })).toHaveText(/Oslo\s*Rome/);
  expect(page.url()).not.toMatch(/city|attribute/);
  await app.getField("Colour by").selectOption("degree");
  await expect(page.getByRole("list", { name: "Colours" })).toHaveText(/degree\s+1\s+2/);
  expect(app.getHashParams().colour).toBe("degree");
});

test("what-if edges and nodes are applied without retraining", async ({ app, page }) => {
  await app.openHash("graph=lesmis&view=explore&pace=full&steps=80&holdout=no&model=npivgae");
  await app.expectText("step", 80);
  const whatIf = page.getByRole("region", { name: "What if" });
  await app.submitField("Find a node", "Napoleon");
  await app.submitField("Try a link to any node", "Gavroche");
  await expect(whatIf).toContainText("Napoleon – Gavroche: added");
  await expect(page.getByRole("list", { name: "These move" })).toHaveText(/^Napoleon/);
  await app.clickButton("Undo all");

  await app.clickButton("What if there were a new node?");
  await app.submitField("Link it to", "Myriel");
  await expect(page.getByRole("list", { name: "It lands near" })).toHaveText(/^Napoleon/);
  await app.expectText("step", 80);
  await app.expectText("edges", 254);
});
