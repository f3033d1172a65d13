import { readFileSync } from "node:fs";
import { basename } from "node:path";
import * as core from "../../www/wasm/simd128/trainer.js";
// Initialises `core`.
import "./headless-lesson";
import { pollStoredSection } from "./storage";
import { getEdgeCaseFixturePath, expect, getSharedPath, test } from "./support";

const STORAGE_KEY = "npivgae-reproduction-1";

/** Runs the experiment of Figure 4 on an imported graph. */
async function runExperimentOnImportedGraph(app, page) {
  await app.openHash("steps=1");
  await app.dropFiles(getEdgeCaseFixturePath("both-directions-and-loops/edges.txt"));
  await app.expectText("edges", 70);
  await app.clickButton("Paper");
  await page.getByRole("button", { name: "Figure 4" }).click();
  await app.clickButton("Run");
  await app.expectText("runs", "4 of 4 runs");
}

test("results on the user's graph survive a reload", async ({ app, page }) => {
  await runExperimentOnImportedGraph(app, page);
  const expectedCsv = String(await app.downloadFile("CSV"));
  await pollStoredSection(page, "experiments").toHaveLength(4);
  await page.reload();
  await app.expectText("runs", "4 of 4 runs");
  expect(String(await app.downloadFile("CSV"))).toBe(expectedCsv);
});

test("results are forgotten only after a confirmation", async ({ app, page }) => {
  await runExperimentOnImportedGraph(app, page);
  await app.clickButton("Forget all results");
  await expect(page.getByRole("dialog")).toContainText("erases 4 runs");
  await app.clickButton("Keep them");
  await app.expectText("runs", "4 of 4 runs");
  await app.clickButton("Forget all results");
  await app.clickButton("Forget all");
  await app.expectText("runs", "0 of 4 runs");
});

test("results of another core version are kept, and not counted as current", async ({
  app,
  page,
  siteUrl,
}) => {
  const cases = core.getExperimentStatus("figure2", ["cora"], []).pending;
  const values = [[81.25, 82.5, 83.75, 85]];
  // The first two results have the legacy format, without `coreVersion` and `time`.
  const outcomes = [
    { case: cases[0], values },
    { case: cases[1], values },
    { case: cases[2], values, coreVersion: "0123456789abcdef", time: Date.UTC(2026, 5, 15) },
  ];
  await page.addInitScript(
    ([key, text]) => localStorage.getItem(key) ?? localStorage.setItem(key, text),
    [STORAGE_KEY, JSON.stringify(outcomes)],
  );
  await page.goto(`${siteUrl}#view=paper&part=figure2`);
  await app.expectText("runs", "0 of 9 runs");

  await app.getField("Release").selectOption("0123456789abcdef");
  await app.expectText("runs", "1 of 9 runs");
  await app.getField("Release").selectOption({ label: "Results of an earlier release" });
  await app.expectText("runs", "2 of 9 runs");
  await expect(page.getByRole("button", { name: "Resume" })).toHaveCount(0);

  await app.clickButton("Forget all results");
  await app.clickButton("Forget only earlier releases");
  await app.expectText("runs", "0 of 9 runs");
  expect(await page.evaluate((key) => localStorage.getItem(key), STORAGE_KEY)).toBeNull();
});

test("a download error is cleared when the retry succeeds", async ({ app, page, siteUrl }) => {
  const dataDirectory = getSharedPath("planetoid");
  let isAvailable = false;
  await page.route(`${siteUrl}mirror/*`, (route) =>
    isAvailable
      ? route.fulfill({ body: readFileSync(`${dataDirectory}/${basename(route.request().url())}`) })
      : route.fulfill({ status: 404 }),
  );
  await page.goto(`${siteUrl}#view=paper&part=figure2&data=${siteUrl}mirror`);
  await app.clickButton("Run");
  await expect(page.getByRole("alert")).toContainText("ind.cora");

  isAvailable = true;
  await app.clickButton("Run");
  await expect(page.getByText(/cora\s+model=/)).toBeVisible();
  expect(await page.getByRole("alert").count()).toBe(0);
});
