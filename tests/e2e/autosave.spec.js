// Reloads, workspace files, exports and figures.

import { join } from "node:path";
import { projectRoot } from "../../scripts/shell";
import { readTabRecords } from "./storage";
import { getEdgeCaseFixturePath, expect, test } from "./support";

const EDGE_LIST_PATH = getEdgeCaseFixturePath("both-directions-and-loops/edges.txt");
const RING = ["ring.csv", "a,b\nb,c\nc,d\nd,e\ne,a\n"];

/** The step in this tab's stored workspace. */
const readStoredStep = async (page) => (await readTabRecords(page)).about?.step;

/** Trains on `files` for `steps` steps, and waits until the last step is stored. */
async function trainAndAutosaveRun(app, files, steps) {
  await app.openHash(`pace=full&steps=${steps}`);
  await app.expectText("step", steps);
  await app.clickButton("Reset");
  await expect.poll(() => readStoredStep(app.page)).toBe(0);
  await app.dropFiles(...files);
  await app.expectText("step", steps);
  await expect.poll(() => readStoredStep(app.page)).toBe(steps);
}

test("a reload and a workspace file both resume to the uninterrupted run's result", async ({
  app,
  page,
}) => {
  await trainAndAutosaveRun(app, [EDGE_LIST_PATH], 30);
  const expectedCurves = await app.exportFile("curves.csv");
  await app.clickButton("Reset");
  for (let step = 0; step < 3; step++) await app.clickButton("Step");
  await expect.poll(() => readStoredStep(page)).toBe(3);
  const workspace = await app.exportFile("edges.npivgae");

  const resumeAndCompareCurves = async () => {
    await app.expectText("nodes", 32);
    await app.expectText("step", 3);
    await app.clickButton("Play");
    await app.expectText("step", 30);
    expect(String(await app.exportFile("curves.csv"))).toBe(String(expectedCurves));
  };
  await page.reload();
  await resumeAndCompareCurves();
  await app.openHash("graph=karate&model=gae&pace=full");
  await app.expectText("nodes", 34);
  await app.dropFiles(["edges.npivgae", workspace]);
  await resumeAndCompareCurves();
});

test("the command line's workspace of version 1 opens", async ({ app }) => {
  await app.openHash();
  await app.pickFiles(join(projectRoot, "tests/fixtures/workspaces/1/blocks.npivgae"));
  await app.expectText("nodes", 24);
  await app.expectText("step", 10);
  await app.clickButton("Play");
  await app.expectText("step", 20);
});

test("each tab stores its own workspace, and Forget deletes it", async ({ app, page }) => {
  await trainAndAutosaveRun(app, [EDGE_LIST_PATH], 7);
  const otherTab = await app.duplicateTab();
  await otherTab.expectText("nodes", 32);
  await trainAndAutosaveRun(otherTab, [RING], 9);
  await otherTab.page.close();

  await page.reload();
  await app.expectText("nodes", 32);
  await app.expectText("step", 7);
  await app.clickButton("Forget");
  await expect(page.getByTestId("kept")).toContainText("Forgotten");
  await page.reload();
  await expect(app.getField("Built-in graph")).not.toHaveValue("");
  await app.clickButton("Your earlier work…");
  const workspaceList = page.getByRole("list", { name: "Kept workspaces" });
  await expect(workspaceList).not.toContainText("edges.txt");
  const ring = workspaceList.getByRole("listitem").filter({ hasText: "ring.csv" });
  await ring.getByRole("button", { name: "Open" }).click();
  await app.expectText("nodes", 5);
  await app.expectText("step", 9);
  await app.getField("Built-in graph").selectOption("karate");
  await app.clickButton("Your earlier work…");
  await ring.getByRole("button", { name: "Forget" }).click();
  await app.clickButton("Erase");
  await expect(workspaceList).not.toContainText("ring.csv");
});

test("an exceeded storage quota is reported, and training continues", async ({ app, page }) => {
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await app.openHash("pace=full&steps=20");
  await expect(page.getByTestId("kept")).toContainText("storage is full");
  await app.expectText("step", 20);
});

test("a figure exports as a table, an SVG and a PNG, with markup in names escaped", async ({
  app,
  page,
}) => {
  const nodes = "id,class\na,<script>&\nb,<script>&\nc,x\nd,x\ne,x\n";
  await trainAndAutosaveRun(app, [RING, ["nodes.csv", nodes]], 6);
  await app.getField("Colour by").selectOption("label");
  await app.clickButton("Table and files of embedding");
  await expect(page.getByRole("dialog").locator("tbody tr")).toHaveCount(5);
  const texts = await page.evaluate(
    (svg) =>
      [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text")].map(
        (element) => element.textContent,
      ),
    String(await app.downloadFile("Save as SVG")),
  );
  expect(texts).toContain("<script>&");
  expect(String((await app.downloadFile("Save as PNG")).subarray(1, 4))).toBe("PNG");
  await app.clickButton("Close");
  await app.clickButton("Table and files of Reconstruction loss");
  await expect(page.getByRole("dialog").locator("tbody tr")).toHaveCount(6);
});
