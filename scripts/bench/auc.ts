// The link predictor's test AUC on the Planetoid graphs, with default settings.

import { deviation, mean, range } from "d3-array";
import { readDocumentedMetrics } from "../readme.ts";
import { listPlanetoidPaths, runNativeCommand, type BenchmarkTable } from "./harness.ts";

const SEED_COUNT = 10;
/** The README rounds to one decimal, and SIMD rounding differs between processors. */
const AUC_TOLERANCE = 0.1;

export function benchmarkAuc(): BenchmarkTable {
  const table: BenchmarkTable = {};
  for (const dataset of Object.keys(readDocumentedMetrics().aucByDataset)) {
    const paths = listPlanetoidPaths(dataset);
    const aucs = range(SEED_COUNT).map(
      (seed) => runNativeCommand("train", paths, { model: "predictor", seed }).test_auc ?? NaN,
    );
    table[dataset] = {
      AUC: mean(aucs) ?? NaN,
      "standard error": (deviation(aucs) ?? NaN) / Math.sqrt(SEED_COUNT),
    };
  }
  return table;
}

/** One message for each dataset whose mean AUC differs from the README's. */
export function checkAuc(table: BenchmarkTable): string[] {
  return Object.entries(readDocumentedMetrics().aucByDataset).flatMap(([dataset, expected]) => {
    const actual = table[dataset]?.AUC ?? NaN;
    return Math.abs(actual - expected) <= AUC_TOLERANCE
      ? []
      : `the AUC on ${dataset} is ${actual}, and the README says ${expected}`;
  });
}
