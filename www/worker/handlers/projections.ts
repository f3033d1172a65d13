// Requests for t-SNE, UMAP and force layouts. Each is one call that reports its progress through a
// listener, and is cancelled by terminating its worker.

import { range } from "d3-array";
import { randomLcg } from "d3-random";
import { core } from "../core";
import type { Subgraph } from "../types";

/** `progress` is from 0 to 1. `positions` has x and y for each node, or is empty at first. */
export type ProgressListener = (progress: number, positions: Float32Array) => void;

const UMAP_NEIGHBOR_COUNT = 15;
const PROGRESS_INTERVAL_MILLISECONDS = 100;

function throttleListener(listener: ProgressListener): ProgressListener {
  let nextCallTime = 0;
  return (progress, positions) => {
    if (performance.now() < nextCallTime) return;
    nextCallTime = performance.now() + PROGRESS_INTERVAL_MILLISECONDS;
    listener(progress, positions);
  };
}

/** `method` is "umap" or "tsne". `embedding` has one row for each node. */
export async function computeProjection(
  method: string,
  embedding: Float32Array,
  nodeCount: number,
  listener: ProgressListener,
): Promise<Float32Array> {
  const onProgress = throttleListener(listener);
  if (method === "umap") return computeUmap(embedding, nodeCount, onProgress);
  return core.computeTsne(embedding, nodeCount, onProgress);
}

/** Computes the force layout of a subgraph. Does not require `loadCore`. */
export async function layOutSubgraph(
  { nodes, edges }: Subgraph,
  listener: ProgressListener,
): Promise<Float32Array> {
  const { computeForceLayout } = await import("../force-layout");
  return computeForceLayout(nodes.length, edges, throttleListener(listener));
}

async function computeUmap(
  embedding: Float32Array,
  nodeCount: number,
  onProgress: ProgressListener,
): Promise<Float32Array> {
  const { UMAP } = await import("umap-js");
  const nNeighbors = Math.min(UMAP_NEIGHBOR_COUNT, nodeCount - 1);
  // UMAP counts a node as its own nearest neighbor.
  const neighborLists = core.findNeighbors(embedding, nodeCount, nNeighbors - 1, onProgress);
  const umap = new UMAP({ nNeighbors, random: randomLcg(1) });
  umap.setPrecomputedKNN(
    neighborLists.map((neighbors, node) => [node, ...neighbors.map(([neighbor]) => neighbor)]),
    neighborLists.map((neighbors) => [0, ...neighbors.map(([, distance]) => distance)]),
  );
  // With precomputed neighbors, `initializeFit` reads only the length of its argument.
  const epochCount = umap.initializeFit(range(nodeCount).map(() => []));
  const getPositions = (): Float32Array => Float32Array.from(umap.getEmbedding().flat());
  for (let epoch = 0; epoch < epochCount; epoch = umap.step()) {
    onProgress(0.1 + (0.9 * epoch) / epochCount, getPositions());
  }
  return getPositions();
}
