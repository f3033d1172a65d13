// End-to-end seconds from the input file to the result, with default settings.

import { join } from "node:path";
import { writePlantedGraph } from "./graphs.ts";
import {
  type BenchmarkContext,
  listPlanetoidPaths,
  measureSeconds,
  openIdlePage,
  runNativeCommand,
  type BenchmarkSettings,
  type BenchmarkTable,
  measurePageTraining,
  waitForSelector,
} from "./harness.ts";

interface JobSpec {
  subcommand: string;
  settings: BenchmarkSettings;
  /** The tab that shows the result, and a selector that matches once the result is rendered. */
  result?: { view: string; selector: string };
}

const DEFAULT_STEP_COUNT = 200;
const JOBS: Record<string, JobSpec> = {
  blocks: { subcommand: "train", settings: { model: "blocks" } },
  npivgae: { subcommand: "train", settings: { model: "npivgae" } },
  links: {
    subcommand: "predict",
    settings: { model: "predictor" },
    result: { view: "links", selector: "[data-testid=ranked]" },
  },
  labels: {
    subcommand: "classify",
    settings: { model: "npivgae", holdout: "no" },
    result: { view: "labels", selector: "[data-testid=accuracy]" },
  },
};

export async function benchmarkJobs(context: BenchmarkContext): Promise<BenchmarkTable> {
  const { temporaryDirectory } = context;
  const graphs = {
    Cora: listPlanetoidPaths("cora"),
    Pubmed: listPlanetoidPaths("pubmed"),
    dense: writePlantedGraph(temporaryDirectory, 1000, 100_000),
    hubs: writePlantedGraph(temporaryDirectory, 20_000, 100_000, 3),
  };
  const table: BenchmarkTable = {};
  for (const [jobName, { subcommand, settings, result }] of Object.entries(JOBS)) {
    const pageRow: BenchmarkTable[string] = (table[`${jobName}, page`] = {});
    const nativeRow: BenchmarkTable[string] = (table[`${jobName}, native`] = {});
    for (const [graphName, paths] of Object.entries(graphs)) {
      const page = await openIdlePage(context, {
        ...settings,
        ...(result && { view: result.view }),
      });
      pageRow[graphName] = await measureSeconds(async () => {
        await measurePageTraining(page, paths, DEFAULT_STEP_COUNT);
        if (result) await waitForSelector(page, result.selector);
      });
      await page.close();
      const flags = { ...settings, out: join(temporaryDirectory, "out") };
      nativeRow[graphName] = await measureSeconds(() => runNativeCommand(subcommand, paths, flags));
    }
  }
  return table;
}
