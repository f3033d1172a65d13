// The page's download size, longest main-thread task, pause latency, and memory growth.

import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { sum } from "d3-array";
import {
  type BenchmarkContext,
  listPlanetoidPaths,
  openIdlePage,
  pickFiles,
  readTabMemoryMebibytes,
  resetRun,
  type BenchmarkTable,
  measurePageTraining,
} from "./harness.ts";

const LOAD_COUNT = 50;

/** The gzipped size of everything that is fetched before the first step. */
async function measureFirstLoadMegabytes({ browser, siteUrl }: BenchmarkContext): Promise<number> {
  const page = await browser.newPage({ serviceWorkers: "block" });
  const requestedUrls = new Set<string>();
  page.context().on("request", (request) => requestedUrls.add(request.url()));
  await page.goto(siteUrl);
  await page.getByTestId("step").getByText(/[1-9]/).waitFor();
  await page.close();
  const fetchGzippedSize = async (url: string): Promise<number> =>
    gzipSync(await (await fetch(url)).arrayBuffer()).length;
  const assetUrls = [...requestedUrls].filter((url) => url.startsWith(siteUrl));
  return sum(await Promise.all(assetUrls.map(fetchGzippedSize))) / 1e6;
}

/** The time from a click on Pause to the last change of the step counter. */
function measurePauseMilliseconds(page: Page): Promise<number> {
  return page.getByTestId("step").evaluate(async (counter) => {
    const clickTime = performance.now();
    let lastChangeTime = clickTime;
    const options = { subtree: true, characterData: true };
    new MutationObserver(() => (lastChangeTime = performance.now())).observe(counter, options);
    document.querySelector<HTMLElement>("[aria-label=Pause]")?.click();
    await new Promise((resolve) => setTimeout(resolve, 2000));
    return lastChangeTime - clickTime;
  });
}

/** The longest delay of a zero-delay timer in 5 s, which bounds the longest main-thread task. */
function measureLongestTaskMilliseconds(page: Page): Promise<number> {
  return page.evaluate(async () => {
    const endTime = performance.now() + 5000;
    let maxDelay = 0;
    while (performance.now() < endTime) {
      const startTime = performance.now();
      await new Promise((resolve) => setTimeout(resolve));
      maxDelay = Math.max(maxDelay, performance.now() - startTime);
    }
    return maxDelay;
  });
}

async function measureLatencyOnPubmed(
  context: BenchmarkContext,
  model: string,
): Promise<BenchmarkTable> {
  const page = await openIdlePage(context, { model, steps: 5000 });
  await pickFiles(page, listPlanetoidPaths("pubmed"));
  await page.getByTestId("step").getByText(/[1-9]/).waitFor();
  const table = {
    [`Pubmed, ${model}: longest wait for the main thread, ms`]: {
      value: await measureLongestTaskMilliseconds(page),
    },
    [`Pubmed, ${model}: pause, ms`]: { value: await measurePauseMilliseconds(page) },
  };
  await page.close();
  return table;
}

async function measureMemoryGrowth(context: BenchmarkContext): Promise<BenchmarkTable> {
  const page = await openIdlePage(context, { model: "npivgae", steps: 10 });
  const table: BenchmarkTable = {};
  for (let loadCount = 1; loadCount <= LOAD_COUNT; loadCount++) {
    await measurePageTraining(page, listPlanetoidPaths("cora"), 10);
    await resetRun(page);
    if (![5, LOAD_COUNT / 2, LOAD_COUNT].includes(loadCount)) continue;
    await page.requestGC();
    table[`Tab after ${loadCount} loads and resets of Cora, MiB`] = {
      value: await readTabMemoryMebibytes(context.browser, "VmRSS"),
    };
  }
  await page.close();
  return table;
}

export async function benchmarkResponsiveness(context: BenchmarkContext): Promise<BenchmarkTable> {
  return {
    "Fetched before the first step, MB gzipped": {
      value: await measureFirstLoadMegabytes(context),
    },
    ...(await measureLatencyOnPubmed(context, "npivgae")),
    ...(await measureLatencyOnPubmed(context, "blocks")),
    ...(await measureMemoryGrowth(context)),
  };
}
