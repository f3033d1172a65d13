// The types of messages between the page and its workers. The core's types are generated from Rust.

import type { FieldValues, GraphDescription, SampledGraph } from "../wasm/simd128/trainer";

export type * from "../wasm/simd128/trainer";

/** The parameters of a generated graph, or a graph that the import worker has serialized. */
export type GraphSource = { kind: "planted"; values: FieldValues } | { kind: "read"; graph: Blob };

export interface GraphView extends GraphDescription {
  /** Two node indices for each edge. */
  edges: Uint32Array;
  /** Each node's class index, or -1. Empty if the graph has no labels. */
  labels: Int32Array;
}

export interface PositionedGraph extends SampledGraph {
  /** x and y for each node. */
  positions: Float32Array;
}

/** The observed graph, and the graphs sampled from each run's posterior and prior. */
export interface GraphSampleSet {
  nodes: number[];
  observed: PositionedGraph;
  runs: Record<"posterior" | "prior", PositionedGraph | undefined>[];
}
