// Checks the metrics that the README states. `npm run bench -- auc steps scale` measures them in
// full.

import { expect, test } from "@playwright/test";
import { readDocumentedMetrics } from "../../scripts/readme";
import { runCommandLine } from "../e2e/command-line";
import { getSharedPath } from "../e2e/support";
import { readDocTable } from "./docs";

const { aucByDataset, minSpeedup, maxSpeedup, memoryLimitGibibytes } = readDocumentedMetrics();
/** The number of seeds from which each standard error in docs/predictor.md is computed. */
const SEED_COUNT = 10;

// One run on Pubmed takes half a minute, so only the benchmark checks that figure.
const documentedRows = readDocTable("predictor.md", "Graph", "AUC", "AP");
for (const [graphName, cell] of documentedRows.filter(([name]) => name !== "Pubmed")) {
  test(`the AUC of seed 0 on ${graphName} is within 3 standard deviations of the README's`, () => {
    const dataset = graphName.toLowerCase();
    const [mean, standardError] = cell.split("±").map(Number);
    expect(Math.abs(aucByDataset[dataset] - mean)).toBeLessThan(0.051);
    const path = getSharedPath(`planetoid/ind.${dataset}.graph`);
    const report = JSON.parse(runCommandLine("train", path, "--model=predictor", "--json"));
    const tolerance = 3 * standardError * Math.sqrt(SEED_COUNT);
    expect(Math.abs(report.test_auc - aucByDataset[dataset])).toBeLessThan(tolerance);
  });
}

test("the README's speedups and memory limit agree with docs/speed.md", () => {
  const speedups = readDocTable("speed.md", "Graph", "Pairs").map((row) =>
    Number(/\((.+)x\)/.exec(row[3])[1]),
  );
  expect([Math.min(...speedups), Math.max(...speedups)]).toEqual([minSpeedup, maxSpeedup]);
  const mebibytes = readDocTable("speed.md", "Model", "Nodes").map((row) =>
    Number(row[4].replace(",", "")),
  );
  expect(Math.max(...mebibytes)).toBeLessThanOrEqual(1024 * memoryLimitGibibytes);
});
