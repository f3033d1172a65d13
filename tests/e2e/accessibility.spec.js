// Color schemes, a phone viewport, keyboard navigation, reduced motion, and offline use.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Axe from "@axe-core/playwright";
import { App, expect, test } from "./support";

/** Each view's URL hash, with a selector that matches once the view has rendered. */
const VIEW_SELECTORS = {
  training: "[data-testid=pi] canvas",
  explore: "[data-testid=drawing] canvas",
  "blocks&model=blocks": "[aria-label=Memberships]",
  "links&model=predictor": "[data-testid=ranked]",
  labels: "[data-testid=accuracy]",
  compare: "[data-testid=lane]",
  "lesson&chapter=3": ".katex",
  paper: "table",
};

for (const [colorScheme, width] of [
  ["light", 1366],
  ["dark", 390],
]) {
  test(`axe finds no serious violation, and nothing overflows: ${colorScheme}, ${width} px wide`, async ({
    app,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 768 });
    for (const [view, selector] of Object.entries(VIEW_SELECTORS)) {
      await page.goto(`${app.url}#graph=karate&pace=full&steps=20&view=${view}`);
      await page.locator(selector).first().waitFor();
      const { violations } = await new Axe({ page }).analyze();
      const seriousViolations = violations.filter(({ impact }) =>
        ["serious", "critical"].includes(impact),
      );
      expect
        .soft(
          seriousViolations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
          view,
        )
        .toEqual([]);
      expect
        .soft(await page.evaluate(() => document.documentElement.scrollWidth), view)
        .toBe(width);
    }
  });
}

test("the keyboard alone reaches a node, and a chart's table", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.openHash("graph=karate&steps=30");
  await app.expectText("step", 30);
  await expect(page.getByText("slowed to be seen")).toBeHidden();
  const focusByTabKey = async (target) => {
    await target.waitFor();
    for (let pressCount = 0; pressCount < 200; pressCount++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press("Tab");
    }
    throw new Error("The target was not focused after 200 presses of Tab.");
  };
  await focusByTabKey(page.getByRole("button", { name: "Explore" }));
  await page.keyboard.press("Enter");
  await focusByTabKey(page.getByRole("button", { name: "Table and files of embedding" }));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").locator("tbody tr")).toHaveCount(34);
  await page.keyboard.press("Escape");
  await focusByTabKey(page.getByRole("table", { name: "Nodes" }).locator("tbody button").first());
  await page.keyboard.press("Enter");
  await expect(page.getByTestId("dossier")).toContainText(/degree\s*17/);
});

test("the site works offline after one visit, and updates to a new release", async ({
  browser,
  deployment,
}) => {
  const context = await browser.newContext({ serviceWorkers: "allow" });
  const page = await context.newPage();
  const app = new App(page, deployment.url);
  await app.openHash("pace=full&steps=10");
  await page.waitForFunction(() => navigator.serviceWorker.controller);

  const replaceInFile = (fileName, pattern, replacement) => {
    const path = join(deployment.directory, fileName);
    writeFileSync(path, readFileSync(path, "utf8").replace(pattern, replacement));
  };
  replaceInFile("index.html", "<title>", "<title>Newer ");
  replaceInFile(
    "sw.js",
    /(?<="?revision"?:\s*["`])(?=\w+["`],\s*"?url"?:\s*["`]index.html)/,
    "newer",
  );
  await page.reload();
  await app.clickButton("Reload");
  await expect(page).toHaveTitle(/^Newer/);

  await deployment.close();
  await page.reload();
  await app.clickButton("Explore");
  await app.dropFiles(["ring.csv", "a,b\nb,c\nc,a\n"]);
  await app.expectText("nodes", 3);
  await expect(page.getByTestId("drawing").locator("canvas")).toBeVisible();
  await context.close();
});
