// Measures the metrics of docs/speed.md, and exits with 1 if they contradict the README.
// Usage: npm run bench [-- NAME... --json]. The default is every benchmark.

import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { getChromiumPath } from "../chromium.ts";
import { exitWithError, runCommand } from "../shell.ts";
import { serveSite } from "../site.ts";
import { benchmarkAuc, checkAuc } from "./auc.ts";
import { benchmarkImport, benchmarkTsne } from "./baselines.ts";
import type { BenchmarkContext, BenchmarkTable } from "./harness.ts";
import { benchmarkJobs } from "./jobs.ts";
import { benchmarkKernel } from "./kernel.ts";
import { benchmarkResponsiveness } from "./responsiveness.ts";
import { benchmarkScale, checkScale } from "./scale.ts";
import { benchmarkSteps, checkSteps } from "./steps.ts";

interface Benchmark {
  measureTable: (context: BenchmarkContext) => BenchmarkTable | Promise<BenchmarkTable>;
  /** Returns one message for each README metric that `table` contradicts. */
  checkTable?: (table: BenchmarkTable) => string[];
}

const BENCHMARKS: Record<string, Benchmark> = {
  steps: { measureTable: benchmarkSteps, checkTable: checkSteps },
  kernel: { measureTable: benchmarkKernel },
  scale: { measureTable: benchmarkScale, checkTable: checkScale },
  fluid: { measureTable: benchmarkResponsiveness },
  reading: { measureTable: benchmarkImport },
  tsne: { measureTable: benchmarkTsne },
  jobs: { measureTable: benchmarkJobs },
  auc: { measureTable: benchmarkAuc, checkTable: checkAuc },
};

const roundNumbers = (_key: string, value: unknown): unknown =>
  typeof value === "number" ? Number(value.toPrecision(4)) : value;

const { values: options, positionals: selectedNames } = parseArgs({
  options: { json: { type: "boolean" } },
  allowPositionals: true,
});
const unknownName = selectedNames.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknownName !== undefined) {
  exitWithError(
    `Unknown benchmark "${unknownName}". Expected one of ${Object.keys(BENCHMARKS).join(", ")}.`,
  );
}

runCommand("cargo", ["build", "--release", "--locked", "--target-dir", "target"]);
const site = await serveSite();
const browser = await chromium.launch({ executablePath: getChromiumPath() });
const temporaryDirectory = mkdtempSync(join(tmpdir(), "npivgae-bench-"));
const machine = { cores: cpus().length, processor: cpus()[0]?.model, chromium: browser.version() };

const tables: Record<string, BenchmarkTable> = {};
const mismatches: string[] = [];
try {
  for (const [name, { measureTable, checkTable }] of Object.entries(BENCHMARKS)) {
    if (selectedNames.length > 0 && !selectedNames.includes(name)) continue;
    const measurements = await measureTable({ browser, siteUrl: site.url, temporaryDirectory });
    const table = JSON.parse(JSON.stringify(measurements, roundNumbers)) as BenchmarkTable;
    tables[name] = table;
    mismatches.push(...(checkTable?.(table) ?? []));
    if (options.json) continue;
    console.log(name);
    console.table(table);
  }
  console.log(options.json ? JSON.stringify({ machine, ...tables }, null, 2) : machine);
} finally {
  rmSync(temporaryDirectory, { recursive: true });
  await browser.close();
  await site.close();
}
for (const message of mismatches) console.error(`README mismatch: ${message}.`);
if (mismatches.length > 0) process.exitCode = 1;
