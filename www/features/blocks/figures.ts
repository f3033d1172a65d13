// The sorted adjacency matrix and the membership bars, as exportable figures.

import { range } from "d3-array";
import { forEachSampledIndex } from "../../charts/canvas";
import { createClassColorMap, type Figure, type FigureRow } from "../../charts/figure/figure";
import type { BlockSnapshot, GraphView } from "../../worker/types";
import { getMemberships } from "./memberships";

const MAX_EDGES = 15_000;
const MAX_BARS = 400;
const MIN_MEMBERSHIP = 0.002;

export function createAdjacencyFigure({ edges, names }: GraphView, blocks: BlockSnapshot): Figure {
  const ranks = new Uint32Array(blocks.order.length);
  blocks.order.forEach((node, rank) => (ranks[node] = rank));
  const rows: FigureRow[] = [];
  const addEntry = (source: number, target: number): void => {
    const name = `${names[source]} – ${names[target]}`;
    rows.push({ name, y: ranks[source] ?? 0, x: ranks[target] ?? 0 });
  };
  forEachSampledIndex(edges.length / 2, MAX_EDGES, (edge) => {
    const source = edges[2 * edge] ?? 0;
    const target = edges[2 * edge + 1] ?? 0;
    addEntry(source, target);
    addEntry(target, source);
  });
  return {
    mark: "square",
    labels: { name: "edge", y: "node, in block order", x: "node, in block order" },
    rows,
    note: rows.length < edges.length ? `${MAX_EDGES} of the edges.` : undefined,
  };
}

export function createMembershipFigure({ names }: GraphView, blocks: BlockSnapshot): Figure {
  const rows: FigureRow[] = [];
  forEachSampledIndex(blocks.order.length, MAX_BARS, (rank) => {
    const node = blocks.order[rank] ?? 0;
    getMemberships(blocks, node).forEach((membership, block) => {
      if (membership < MIN_MEMBERSHIP) return;
      rows.push({ name: names[node], x: rank, color: String(block), y: membership });
    });
  });
  return {
    mark: "bar",
    labels: { name: "node", x: "node, in block order", color: "block", y: "membership" },
    rows,
    colors: createClassColorMap(range(blocks.view.profiles.length).map(String)),
    note: blocks.order.length > MAX_BARS ? `${MAX_BARS} of the nodes.` : undefined,
  };
}
