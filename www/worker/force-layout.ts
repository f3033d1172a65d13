// A force-directed layout for small graphs.

import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";

/** Limits on ticks × edges. More ticks do not improve the layout of a dense graph. */
const MAX_EDGE_TICKS = 600_000;
const MAX_ANIMATED_EDGE_TICKS = 3_000_000;
const MAX_TICK_COUNT = 120;

/** Returns x and y for each node, centered on the origin. `onTick` is called after every tick. */
export function computeForceLayout(
  nodeCount: number,
  edges: [number, number][],
  onTick?: (progress: number, positions: Float32Array) => void,
): Float32Array {
  const nodes = Array.from({ length: nodeCount }, (): { x?: number; y?: number } => ({}));
  const maxEdgeTicks = onTick ? MAX_ANIMATED_EDGE_TICKS : MAX_EDGE_TICKS;
  const tickCount = Math.min(Math.ceil(maxEdgeTicks / (edges.length + 1)), MAX_TICK_COUNT);
  const simulation = forceSimulation(nodes)
    .stop()
    .alphaDecay(1 - 0.01 ** (1 / tickCount))
    .force("links", forceLink(edges.map(([source, target]) => ({ source, target }))))
    .force("charge", forceManyBody().strength(-60).theta(1.2))
    .force("x", forceX())
    .force("y", forceY());
  const getPositions = (): Float32Array =>
    Float32Array.from(nodes.flatMap(({ x = 0, y = 0 }) => [x, y]));
  for (let tick = 0; tick < tickCount; tick++) {
    simulation.tick();
    onTick?.(tick / tickCount, getPositions());
  }
  return getPositions();
}
