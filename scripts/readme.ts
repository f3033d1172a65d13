// Parses the metrics that the README states, so that the benchmark and the tests can check them.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "./shell.ts";

export interface DocumentedMetrics {
  /** The link predictor's mean test AUC, from 0 to 100, by lowercase dataset name. */
  aucByDataset: Record<string, number>;
  /** The range of PyG's step time divided by the page's. */
  minSpeedup: number;
  maxSpeedup: number;
  /** The memory limit, in GiB, within which the page trains on a million nodes. */
  memoryLimitGibibytes: number;
}

/** Parses the README's metrics. Throws if the README no longer states one of them. */
export function readDocumentedMetrics(): DocumentedMetrics {
  const text = readFileSync(join(projectRoot, "README.md"), "utf8").replace(/\s+/g, " ");
  const parseNumber = (pattern: RegExp): number => {
    const match = pattern.exec(text);
    if (!match) throw new Error(`README.md has no match for ${pattern}`);
    return Number(match[1]);
  };
  return {
    aucByDataset: {
      cora: parseNumber(/([\d.]+) on Cora/),
      citeseer: parseNumber(/([\d.]+) on Citeseer/),
      pubmed: parseNumber(/([\d.]+) on Pubmed/),
    },
    minSpeedup: parseNumber(/([\d.]+) to [\d.]+ times as fast/),
    maxSpeedup: parseNumber(/([\d.]+) times as fast/),
    memoryLimitGibibytes: parseNumber(/([\d.]+) GiB, which holds a million nodes/),
  };
}
