// Loads the Wasm core inside a worker, and defines the state and helpers that all handlers share.

import { relaxedSimd } from "wasm-feature-detect";
import type * as Core from "../wasm/simd128/trainer";
import { getMemoryBudget } from "./memory-budget";
import type { FieldTables, GraphSource, GraphView } from "./types";

/** Undefined until `loadCore` resolves. */
export let core: typeof Core;

let memoryBudget = getMemoryBudget(navigator);

/** Call before `loadCore`. The page computes `byteCount`, as workers lack `maxTouchPoints`. */
export function setMemoryBudget(byteCount: number): void {
  memoryBudget = byteCount;
}

/** Loads the fastest build that the browser supports, and returns the tables of settings. */
export async function loadCore(): Promise<FieldTables> {
  // Relaxed SIMD adds the fused multiply-add, but not every browser supports it.
  core = await ((await relaxedSimd())
    ? import("../wasm/relaxed/trainer")
    : import("../wasm/simd128/trainer"));
  await core.default();
  core.setMemoryBudget(memoryBudget);
  return core.getFieldTables();
}

/** Opens or generates the graph of `source`, and frees it once `useDataset` returns. */
export async function withDataset<T>(
  source: GraphSource,
  useDataset: (dataset: Core.Dataset) => T,
): Promise<T> {
  const dataset = await loadDataset(source);
  try {
    return useDataset(dataset);
  } finally {
    dataset.free();
  }
}

export function createGraphView(dataset: Core.Dataset): GraphView {
  return { ...dataset.describe(), edges: dataset.getEdges(), labels: dataset.getLabels() };
}

/**
 * Returns `value`, or throws if it is undefined because the request that creates it has not run.
 */
export function assertDefined<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("The worker has no open run or job for this request.");
  return value;
}

async function loadDataset(source: GraphSource): Promise<Core.Dataset> {
  if (source.kind === "planted") return core.Dataset.generate(source.values);
  return core.Dataset.open(new Uint8Array(await source.graph.arrayBuffer()));
}
