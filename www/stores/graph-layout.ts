// The force layout of a subgraph, computed in a dedicated worker.

import { proxy } from "comlink";
import { withEngine } from "../worker/pool";
import type { Subgraph } from "../worker/types";

/** `onPositions` receives x and y for each node, as the layout converges and at its end. */
export function layOutSubgraph(
  subgraph: Subgraph,
  signal: AbortSignal,
  onPositions: (positions: Float32Array) => void,
): Promise<void> {
  return withEngine(signal, async (engine) => {
    const listener = proxy((_progress: number, positions: Float32Array) => onPositions(positions));
    onPositions(await engine.layOutSubgraph(subgraph, listener));
  });
}
