import { type Cell, matchesCell } from "../cell";

/** The nodes and edges that a scatter plot draws at full opacity, while it dims the rest. */
export interface Highlight {
  nodes: number[];
  /** Two node indices per edge. */
  edges: number[];
  /** A node that is drawn larger, with an outline. */
  center?: number;
}

/** Highlights the node `center`, its neighbors and its edges. */
export function createNodeHighlight(edges: Uint32Array, center: number): Highlight {
  const neighbors: number[] = [];
  let offset = edges.indexOf(center);
  while (offset >= 0) {
    // `offset ^ 1` is the offset of the edge's other endpoint.
    neighbors.push(edges[offset ^ 1] ?? center);
    offset = edges.indexOf(center, offset + 1);
  }
  return { center, nodes: neighbors, edges: neighbors.flatMap((node) => [center, node]) };
}

/** Highlights the nodes of the two blocks of `cell`, and the edges between those blocks. */
export function createCellHighlight(
  edges: Uint32Array,
  nodeBlocks: Uint32Array,
  cell: Cell,
): Highlight {
  const highlight: Highlight = { nodes: [], edges: [] };
  nodeBlocks.forEach((block, node) => {
    if (cell.includes(block)) highlight.nodes.push(node);
  });
  for (let offset = 0; offset < edges.length; offset += 2) {
    const source = edges[offset] ?? 0;
    const target = edges[offset + 1] ?? 0;
    if (matchesCell(cell, nodeBlocks[source], nodeBlocks[target])) {
      highlight.edges.push(source, target);
    }
  }
  return highlight;
}
