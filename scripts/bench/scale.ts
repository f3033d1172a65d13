// Time and memory from 10,000 nodes to 1,000,000, with five edges per node.

import { writePlantedGraph } from "./graphs.ts";
import {
  type BenchmarkContext,
  openIdlePage,
  readTabMemoryMebibytes,
  runNativeCommand,
  type BenchmarkTable,
  measurePageTraining,
} from "./harness.ts";
import { readDocumentedMetrics } from "../readme.ts";

const SIZES = [
  { nodeCount: 10_000, steps: 200 },
  { nodeCount: 100_000, steps: 40 },
  { nodeCount: 1_000_000, steps: 10 },
];

export async function benchmarkScale(context: BenchmarkContext): Promise<BenchmarkTable> {
  const table: BenchmarkTable = {};
  for (const model of ["npivgae", "blocks"]) {
    for (const { nodeCount, steps } of SIZES) {
      const [edgeListPath] = writePlantedGraph(
        context.temporaryDirectory,
        nodeCount,
        5 * nodeCount,
      );
      const page = await openIdlePage(context, { model, steps });
      const pageTimes = await measurePageTraining(page, [edgeListPath], steps);
      const peakMebibytes = await readTabMemoryMebibytes(context.browser, "VmHWM");
      await page.close();
      const { seconds = NaN, step_seconds: stepSeconds = NaN } = runNativeCommand(
        "train",
        [edgeListPath],
        { model, steps },
      );
      table[`${model}, ${nodeCount}`] = {
        "page start s": pageTimes.startupSeconds,
        "page step ms": pageTimes.stepMilliseconds,
        "tab MiB": peakMebibytes,
        "native start s": seconds - stepSeconds * steps,
        "native step ms": 1000 * stepSeconds,
      };
    }
  }
  return table;
}

/** One message for each run whose peak memory exceeds the README's limit. */
export function checkScale(table: BenchmarkTable): string[] {
  const { memoryLimitGibibytes } = readDocumentedMetrics();
  return Object.entries(table).flatMap(([name, { "tab MiB": mebibytes = NaN }]) =>
    mebibytes <= 1024 * memoryLimitGibibytes
      ? []
      : `${name} nodes: the tab used ${mebibytes} MiB, above the README's ${memoryLimitGibibytes} GiB`,
  );
}
