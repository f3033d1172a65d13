import { expect, test } from "./support";

const SMALL_RUN = "model=vgae&pace=full&nodes=60&degree=6&steps=30";

const getActiveTab = (page) =>
  page.getByRole("navigation", { name: "Views" }).locator("[aria-current=true]");

test("Back and Forward move between chapters, with their answers", async ({
  app,
  page,
  siteUrl,
}) => {
  await page.goto(`${siteUrl}#view=lesson&chapter=2`);
  await page.getByRole("region", { name: "Question" }).getByRole("button").nth(1).click();
  await page.getByRole("button", { name: /^Next/ }).click();
  await expect(page.getByRole("heading", { name: "Posterior collapse" })).toBeVisible();

  await page.goBack();
  expect(app.getHashParams()).toEqual({ view: "lesson", chapter: "2" });
  await expect(page.getByText("Posterior: 1.4")).toBeVisible();
  await page.goForward();
  await expect(page.getByRole("heading", { name: "Posterior collapse" })).toBeVisible();
});

test("Back and Forward change the tab, and neither the run nor its settings", async ({
  app,
  page,
}) => {
  await app.openHash(SMALL_RUN);
  await app.expectText("step", 30);
  await app.clickButton("Explore");
  await app.submitField("Prior weight β", "3");
  await expect.poll(() => app.getHashParams().beta).toBe("3");
  await app.clickButton("Reset");
  await app.clickButton("Step");
  await app.expectText("step", 1);

  await page.goBack();
  await expect.poll(() => app.getHashParams()).toMatchObject({ view: "training", beta: "3" });
  await expect(getActiveTab(page)).toHaveText("Training");
  await app.expectText("step", 1);
  await page.goForward();
  await expect(getActiveTab(page)).toHaveText("Explore");
  await app.expectText("step", 1);
});

test("Back from a pasted link returns to the previous link's settings", async ({ app, page }) => {
  await app.openHash(SMALL_RUN);
  await app.expectText("nodes", 60);
  await app.openHash("nodes=80&degree=6&steps=5");
  await app.expectText("nodes", 80);
  await page.goBack();
  await app.expectText("nodes", 60);
});

/** Makes history writes throw once `limit` have been made within 10 s, as WebKit does at 100. */
function limitHistoryWrites(page, limit) {
  return page.addInitScript((limit) => {
    const writeTimes = [];
    for (const method of ["pushState", "replaceState"]) {
      const write = history[method].bind(history);
      history[method] = (...parameters) => {
        writeTimes.push(performance.now());
        if (writeTimes.filter((time) => time > performance.now() - 10_000).length > limit) {
          throw new DOMException("Too many history writes", "SecurityError");
        }
        write(...parameters);
      };
    }
    window.historyWriteTimes = writeTimes;
  }, limit);
}

test("a burst of slider changes is throttled, and the link ends with the last", async ({
  app,
  page,
}) => {
  await limitHistoryWrites(page, 100);
  await app.openHash("model=vgae&nodes=20&degree=4&steps=1");
  await app.expectText("step", 1);
  const writeCount = await app.getField("Prior weight β slider").evaluate(async (slider) => {
    // Long timers are deferred, so that none fires during the drag even on a slow machine.
    const [setTimer, deferredTimers] = [window.setTimeout.bind(window), []];
    window.setTimeout = (callback, delay) =>
      delay >= 100 ? deferredTimers.push([callback, delay]) : setTimer(callback, delay);
    const initialCount = window.historyWriteTimes.length;
    for (let index = 0; index < 70; index++) {
      slider.value = 1 + (index % 5);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise(requestAnimationFrame);
    }
    window.setTimeout = setTimer;
    for (const [callback, delay] of deferredTimers) setTimer(callback, delay);
    return window.historyWriteTimes.length - initialCount;
  });
  expect(writeCount).toBeLessThanOrEqual(20);
  await app.submitField("Prior weight β", "123");
  await expect.poll(() => app.getHashParams().beta).toBe("123");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("where history writes are refused, Save… still offers the current link", async ({
  app,
  page,
}) => {
  await limitHistoryWrites(page, 0);
  await app.openHash(SMALL_RUN);
  await app.submitField("Steps", "40");
  await app.expectText("step", 40);
  await app.clickButton("Save…");
  await expect(app.getField("Link")).toHaveValue(/&steps=40&/);
  await expect(page.getByRole("alert")).toHaveCount(0);
});
