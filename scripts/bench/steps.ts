// The time of a VGAE step (64-16) in the page, natively, and in PyG. npivgae's times include scoring.

import { median } from "d3-array";
import { readDocumentedMetrics } from "../readme.ts";
import {
  type BenchmarkContext,
  listPlanetoidPaths,
  openIdlePage,
  runNativeCommand,
  type BenchmarkTable,
  measurePageTraining,
} from "./harness.ts";
import { measurePygStepMilliseconds } from "./pyg.ts";

const CASES = [
  { dataset: "cora", pairs: "all", steps: 300, pygSteps: 30 },
  { dataset: "cora", pairs: "sampled", steps: 1000, pygSteps: 30 },
  { dataset: "citeseer", pairs: "all", steps: 300, pygSteps: 15 },
  { dataset: "citeseer", pairs: "sampled", steps: 1000, pygSteps: 30 },
  { dataset: "pubmed", pairs: "all", steps: 20, pygSteps: 3 },
  { dataset: "pubmed", pairs: "sampled", steps: 200, pygSteps: 15 },
];
const ROUND_COUNT = 3;
/** Times vary by up to a third between runs of the benchmark. */
const SPEEDUP_TOLERANCE = 1 / 3;

export async function benchmarkSteps(context: BenchmarkContext): Promise<BenchmarkTable> {
  const table: BenchmarkTable = {};
  for (const { dataset, pairs, steps, pygSteps } of CASES) {
    const settings = { model: "vgae", hidden: 64, latent: 16, pairs, steps };
    const paths = listPlanetoidPaths(dataset);
    const samples: Record<"pyg" | "page" | "native", number[]> = { pyg: [], page: [], native: [] };
    // Interleaving spreads any drift in the machine's speed over all three implementations.
    for (let round = 0; round < ROUND_COUNT; round++) {
      samples.pyg.push(measurePygStepMilliseconds(dataset, pairs, pygSteps));
      const page = await openIdlePage(context, settings);
      samples.page.push((await measurePageTraining(page, paths, steps)).stepMilliseconds);
      await page.close();
      const { seconds = NaN } = runNativeCommand("train", paths, settings);
      samples.native.push((1000 * seconds) / steps);
    }
    const pygMedian = median(samples.pyg) ?? NaN;
    const pageMedian = median(samples.page) ?? NaN;
    const nativeMedian = median(samples.native) ?? NaN;
    table[`${dataset}, ${pairs}`] = {
      "PyG ms": pygMedian,
      "page ms": pageMedian,
      "page speedup": pygMedian / pageMedian,
      "native ms": nativeMedian,
      "native speedup": pygMedian / nativeMedian,
    };
  }
  return table;
}

/** One message for each end of the README's speedup range that the measurements contradict. */
export function checkSteps(table: BenchmarkTable): string[] {
  const { minSpeedup, maxSpeedup } = readDocumentedMetrics();
  const speedups = Object.values(table).map((row) => row["page speedup"] ?? NaN);
  const bounds = [
    { name: "minimum", actual: Math.min(...speedups), expected: minSpeedup },
    { name: "maximum", actual: Math.max(...speedups), expected: maxSpeedup },
  ];
  return bounds.flatMap(({ name, actual, expected }) =>
    Math.abs(actual / expected - 1) <= SPEEDUP_TOLERANCE
      ? []
      : `the page's ${name} speedup is ${actual}, and the README says ${expected}`,
  );
}
