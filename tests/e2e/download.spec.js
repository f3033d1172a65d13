// Dataset downloads from a server that rate-limits, stalls or sends the wrong bytes.

import { CORS_HEADERS, expect, test } from "./support";

const CORA_NODE_COUNT = 2708;
const QUICK_SETTINGS = "model=gae&pairs=sampled&nodes=40&steps=1";

const createHttpErrorHandler = (status, headers) => (response) =>
  response.writeHead(status, { ...CORS_HEADERS, ...headers }).end();

async function selectCora(app, mirror) {
  await app.openHash(`${QUICK_SETTINGS}&data=${mirror.url}`);
  await app.getField("Built-in graph").selectOption("cora");
}

/** Advances the page's clock in steps of `milliseconds` until the mirror has seen `count` attempts. */
async function advanceUntilAttempt(page, mirror, count, milliseconds) {
  const advanceClock = async () => {
    await page.clock.fastForward(milliseconds);
    return mirror.countAttempts();
  };
  await expect.poll(advanceClock, { intervals: [100] }).toBeGreaterThanOrEqual(count);
}

test("a 429 is retried only after its Retry-After", async ({ app, page, mirror }) => {
  await page.clock.install();
  mirror.failures.push(createHttpErrorHandler(429, { "retry-after": "240" }));
  await selectCora(app, mirror);
  await expect(page.getByText("Waiting to retry (the server answered 429)")).toBeVisible();
  const startTime = await page.evaluate(() => Date.now());
  await advanceUntilAttempt(page, mirror, 2, 30_000);
  expect((await page.evaluate(() => Date.now())) - startTime).toBeGreaterThan(200_000);
  await app.expectText("nodes", CORA_NODE_COUNT);
  expect(mirror.requestedFiles).toHaveLength(7);
});

test("a stalled body, a cut connection and a 429 without CORS headers are retried", async ({
  app,
  page,
  mirror,
}) => {
  await page.clock.install();
  mirror.failures.push(
    (response, body) => response.writeHead(200, CORS_HEADERS).write(body.subarray(0, 100)),
    (response, body) =>
      response.writeHead(200, CORS_HEADERS).write(body.subarray(0, 100), () => response.destroy()),
    (response) => response.writeHead(429).end(),
  );
  await selectCora(app, mirror);
  await expect.poll(mirror.countAttempts).toBe(1);
  await advanceUntilAttempt(page, mirror, 4, 4000);
  await app.expectText("nodes", CORA_NODE_COUNT);
});

test("without the Cache API, the files of a failed download survive a reload", async ({
  app,
  page,
  mirror,
}) => {
  await page.addInitScript(() => delete window.caches);
  mirror.failures.push(createHttpErrorHandler(404));
  await selectCora(app, mirror);
  await expect(page.getByRole("alert")).toContainText("the server answered 404");
  await page.reload();
  await app.getField("Built-in graph").selectOption("cora");
  await app.expectText("nodes", CORA_NODE_COUNT);
  expect([mirror.requestedFiles.length, mirror.countAttempts()]).toEqual([7, 2]);
});

test("a proxy's login page is not reused as a data file", async ({ app, mirror }) => {
  mirror.failures.push((response) =>
    response.writeHead(200, { ...CORS_HEADERS, "cache-control": "max-age=600" }).end("<p>Log in"),
  );
  await selectCora(app, mirror);
  await app.expectText("nodes", CORA_NODE_COUNT);
  expect(mirror.countAttempts()).toBe(2);
});

test("files that an earlier release cached are not downloaded again", async ({
  app,
  page,
  mirror,
}) => {
  await app.openHash(`${QUICK_SETTINGS}&data=${mirror.url}`);
  const names = ["graph", "allx", "ally", "tx", "ty", "test.index"].map(
    (suffix) => `ind.cora.${suffix}`,
  );
  await page.evaluate(
    async ([url, names]) => {
      const cache = await caches.open("npivgae-data");
      for (const name of names) await cache.put(name, await fetch(`${url}/${name}`));
    },
    [mirror.url, names],
  );
  await app.getField("Built-in graph").selectOption("cora");
  await app.expectText("nodes", CORA_NODE_COUNT);
  expect(mirror.requestedFiles).toEqual(names);
});

test("the Paper tab clears a download error when the next attempt succeeds", async ({
  app,
  page,
  siteUrl,
  mirror,
}) => {
  mirror.failures.push(createHttpErrorHandler(404));
  await page.goto(`${siteUrl}#view=paper&part=figure2&data=${mirror.url}`);
  await app.clickButton("Run");
  await expect(page.getByRole("alert")).toContainText("the server answered 404");
  await app.clickButton("Run");
  await expect.poll(mirror.countAttempts).toBe(2);
  await expect(page.getByRole("alert")).toHaveCount(0);
});
