import { pollStoredSection, readStoredSection, writeStoredSection } from "./storage";
import { expect, test } from "./support";

const COMPARE = "view=compare&pace=full&nodes=40&degree=6&steps=20";

const readRunMetrics = (page) => page.getByTestId("lane").locator(".figures").allTextContents();
const readRunPriors = (page) =>
  page
    .getByTestId("lane")
    .getByLabel("Prior", { exact: true })
    .evaluateAll((menus) => menus.map((menu) => menu.value));

/** Trains 20 steps at β = 1, then 20 at β = 50. */
async function trainWithBetaChange(app) {
  await app.openHash(COMPARE);
  await app.expectText("step", 20);
  await app.submitField("Prior weight β", "50");
  await app.expectText("step", 40);
}

/** Presses Play, and returns each step that the time slider shows until playback stops. */
async function recordPlayback(app, page) {
  await page.getByTestId("replayed").evaluate((output) => {
    window.shownSteps = [];
    new MutationObserver(() => window.shownSteps.push(Number(output.textContent))).observe(output, {
      characterData: true,
      childList: true,
      subtree: true,
    });
  });
  await app.clickButton("Play");
  await page.waitForFunction(() => window.shownSteps.length > 0);
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();
  return page.evaluate(() => window.shownSteps);
}

test("Play and Step continue from the replayed step, and keep the recording", async ({
  app,
  page,
}) => {
  await trainWithBetaChange(app);
  const expectedMetrics = await readRunMetrics(page);
  await page.getByLabel("Replay").fill("9");
  await app.expectText("replayed", 9);

  const shownSteps = await recordPlayback(app, page);
  expect(shownSteps[0]).toBeGreaterThan(9);
  expect(shownSteps).toEqual(shownSteps.toSorted((a, b) => a - b));
  expect(shownSteps.at(-1)).toBe(40);
  expect(await readRunMetrics(page)).toEqual(expectedMetrics);

  await page.getByLabel("Replay").fill("5");
  await app.clickButton("Step");
  await app.expectText("replayed", 6);
  await app.expectText("step", 40);
});

test("Play replays finished runs from step 0, with their change", async ({ app, page }) => {
  await trainWithBetaChange(app);
  const shownSteps = await recordPlayback(app, page);
  expect([shownSteps[0], shownSteps.at(-1)]).toEqual([0, 40]);
  await expect(page.getByText("Changed at step 20")).toBeVisible();
});

test("runs survive a reload and a reset, with their change and their recording", async ({
  app,
  page,
}) => {
  await trainWithBetaChange(app);
  const lastMetrics = await readRunMetrics(page);
  await page.getByLabel("Replay").fill("15");
  await app.expectText("replayed", 15);
  const replayedMetrics = await readRunMetrics(page);
  await pollStoredSection(page, "comparison").toMatchObject({ step: 40, replayStep: 15 });

  await page.reload();
  await expect(page.getByText("Changed at step 20")).toBeVisible();
  await app.expectText("replayed", 15);
  expect(await readRunMetrics(page)).toEqual(replayedMetrics);
  await page.getByLabel("Replay").fill("40");
  await app.expectText("replayed", 40);
  expect(await readRunMetrics(page)).toEqual(lastMetrics);

  await app.clickButton("Reset");
  await app.expectText("step", 0);
  await app.clickButton("Back to step 40");
  await expect(page.getByText("Changed at step 20")).toBeVisible();
  expect(await readRunMetrics(page)).toEqual(lastMetrics);
});

/** Reloads with `changes` applied to the stored sweep, and its first `pointCount` points. */
async function editStoredSweep(page, changes, pointCount) {
  const state = await readStoredSection(page, "sweep");
  const { points, seeds } = state.snapshot;
  const snapshot = {
    points: points.slice(0, pointCount),
    seeds,
    progress: pointCount / points.length,
  };
  await writeStoredSection(page, "sweep", { ...state, ...changes, snapshot });
  await page.reload();
}

test("a sweep survives a reload, resumes, and is marked if its core version differs", async ({
  app,
  page,
}) => {
  await app.openHash(`${COMPARE}&chart=sweep&lanes=prior:normal;prior:jeffreys`);
  await app.clickButton("Start the sweep");
  const points = page.getByRole("figure", { name: "Test AUC" }).locator("circle");
  await expect(points).toHaveCount(15);
  const expectedLabels = await points.allTextContents();
  await pollStoredSection(page, "sweep").toMatchObject({ isRunning: false });
  await page.reload();
  await expect(points).toHaveText(expectedLabels);

  // Simulates a reload during the same sweep, after its first four points.
  await editStoredSweep(page, { isRunning: true }, 4);
  await expect(points).toHaveText(expectedLabels);
  await pollStoredSection(page, "sweep").toMatchObject({ isRunning: false });

  await editStoredSweep(page, { coreVersion: "0123456789abcdef" }, 15);
  await expect(page.getByText("From an earlier release.")).toBeVisible();
  await expect(points).toHaveText(expectedLabels);
});

test("a sweep point selects the run with its settings, or adds it", async ({ app, page }) => {
  await app.openHash(`${COMPARE}&chart=sweep&lanes=prior:normal;prior:jeffreys`);
  await app.submitField("Prior width σ₀", "2");
  await app.submitField("Prior width σ₀", "1");
  await expect.poll(() => app.getHashParams().lanes).toBe("prior:normal,sigma0:1;prior:jeffreys");
  await app.clickButton("Start the sweep");
  const chart = page.getByRole("figure", { name: "Active units" });

  await chart.getByRole("button", { name: "jeffreys, β = 30:" }).press("Enter");
  await expect(app.getField("Prior weight β")).toHaveValue("30");
  expect(await readRunPriors(page)).toEqual(["normal", "jeffreys"]);
  await chart.getByRole("button", { name: "flat, β = 10:" }).press("Enter");
  await expect.poll(() => readRunPriors(page)).toEqual(["normal", "jeffreys", "flat"]);
});
