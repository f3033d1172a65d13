// The primary end-to-end workflow in Chromium. tests/browsers runs it in Firefox and WebKit.

import { EDGE_LIST_PATH, checkExports, MAIN_JOB_SETTINGS, NODE_IDS } from "../support/main-job";
import { expect, test } from "./support";

test("a real edge list shows its loss, projection and Π, and exports them", async ({ app }) => {
  await app.openHash(MAIN_JOB_SETTINGS);
  await app.dropFiles(EDGE_LIST_PATH);
  await app.expectText("nodes", NODE_IDS.length);
  await app.expectText("step", 200);
  for (const view of ["curves", "projection", "pi"]) {
    const countColoredPixels = async () => (await app.readCanvasStats(view))[0].coloredPixelCount;
    await expect.poll(countColoredPixels, { message: view }).toBeGreaterThan(150);
  }
  const testAuc = await app.readNumber("test-auc");
  await app.clickButton("Save…");
  await checkExports(async (name) => String(await app.downloadFile(name)), testAuc);
});

test("the page starts when the browser reports an invalid language tag", async ({ app, page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(Navigator.prototype, "language", { get: () => "C" });
  });
  await app.openHash("nodes=40&steps=1");
  await app.expectText("step", 1);
});
