// The input and the export checks of the main job, shared by the tests of all three browsers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../scripts/shell.ts";

/** US flight routes of 2008. They come from an npm package, so the main job never skips. */
export const EDGE_LIST_PATH = join(
  projectRoot,
  "node_modules/vega-datasets/data/flights-airport.csv",
);

/** The page first trains a built-in graph, which `nodes` keeps small. */
export const MAIN_JOB_SETTINGS = "model=npivgae&pace=full&nodes=40";

const parseCsv = (text) =>
  text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));

const EDGES = parseCsv(readFileSync(EDGE_LIST_PATH, "utf8"))
  .slice(1)
  .map((row) => row.slice(0, 2));

export const NODE_IDS = [...new Set(EDGES.flat())].sort();

const computeDotProduct = (left, right) =>
  left.reduce((sum, value, index) => sum + value * right[index], 0);

/** The probability that `scorePair` ranks an edge above a non-edge, from 0 to 100. */
function computeAuc(scorePair) {
  const edgeKeys = new Set(EDGES.map((edge) => edge.toSorted().join()));
  const pairs = NODE_IDS.flatMap((source, index) =>
    NODE_IDS.slice(index + 1).map((target) => ({
      score: scorePair(source, target),
      isEdge: edgeKeys.has([source, target].join()),
    })),
  );
  let [nonEdgeCount, orderedPairCount] = [0, 0];
  for (const { isEdge } of pairs.sort((left, right) => left.score - right.score)) {
    if (isEdge) orderedPairCount += nonEdgeCount;
    else nonEdgeCount++;
  }
  return (100 * orderedPairCount) / (nonEdgeCount * (pairs.length - nonEdgeCount));
}

/** `readExport` returns the text of an export by file name. `testAuc` is the score on screen. */
export async function checkExports(readExport, testAuc) {
  const [curveHeader, ...curveRows] = parseCsv(await readExport("curves.csv"));
  const losses = curveRows.map((row) => Number(row[curveHeader.indexOf("reconstruction")]));
  assert.equal(losses.length, 200);
  assert.ok(losses.at(-1) < 0.8 * losses[0], `loss went from ${losses[0]} to ${losses.at(-1)}`);

  const [header, ...rows] = parseCsv(await readExport("embeddings.csv"));
  assert.deepEqual(rows.map(([id]) => id).sort(), NODE_IDS);
  const isEmbeddingColumn = (_, index) => /^z\d+$/.test(header[index]);
  const embeddings = new Map(
    rows.map((row) => [row[0], row.filter(isEmbeddingColumn).map(Number)]),
  );
  const pi = parseCsv(await readExport("pi.csv")).map((row) => row.map(Number));
  const dimension = embeddings.get("ATL").length;
  assert.deepEqual([pi.length, pi[0].length], [dimension, dimension]);
  assert.ok([...embeddings.values(), ...pi].flat().every(Number.isFinite));

  // The exported zᵀΠz must rank the file's edges as well as the page says it ranks held-out ones.
  const projected = new Map(
    embeddings.entries().map(([id, z]) => [id, pi.map((row) => computeDotProduct(row, z))]),
  );
  const auc = computeAuc((source, target) =>
    computeDotProduct(embeddings.get(source), projected.get(target)),
  );
  assert.ok(testAuc > 85, `test AUC is ${testAuc}`);
  assert.ok(Math.abs(auc - testAuc) < 5, `AUC of the exports is ${auc}, on screen ${testAuc}`);
}
