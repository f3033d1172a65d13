// Draws the adjacency matrix and the membership bars below it, with the nodes sorted by block.

import { forEachSampledIndex, prepareCanvas } from "../../charts/canvas";
import { type Cell, matchesCell } from "../../charts/cell";
import { getCategoryColor, getThemeColor } from "../../charts/palette";
import type { BlockSnapshot } from "../../worker/types";
import { findNodeAtFraction, getMemberships } from "./memberships";

export const MAX_DRAWN_EDGES = 40_000;

export interface AdjacencyScene {
  blocks: BlockSnapshot;
  /** The block of each node. */
  nodeBlocks: Uint32Array;
  /** The start of each block as a fraction of the matrix size, followed by 1. */
  blockBounds: number[];
  hoveredCell: Cell | undefined;
  hoveredNode: number | undefined;
  selectedNodes: ReadonlySet<number>;
}

/** Draws a `size` × `size` pixel matrix. `edges` contains two node indices per edge. */
export function drawAdjacency(
  canvas: HTMLCanvasElement,
  size: number,
  edges: Uint32Array,
  scene: AdjacencyScene,
): void {
  const context = prepareCanvas(canvas, size, size);
  const { blocks, nodeBlocks, blockBounds, hoveredCell, hoveredNode, selectedNodes } = scene;
  const edgeCount = edges.length / 2;
  const rowHeight = size / blocks.order.length;
  const nodeOffsets = new Float32Array(blocks.order.length);
  blocks.order.forEach((node, rank) => (nodeOffsets[node] = rank * rowHeight));

  context.fillStyle = getThemeColor("grid");
  for (const bound of blockBounds) {
    const offset = Math.min(Math.round(bound * size), size - 1);
    context.fillRect(offset, 0, 1, size);
    context.fillRect(0, offset, size, 1);
  }
  if (hoveredNode !== undefined) {
    const offset = nodeOffsets[hoveredNode] ?? 0;
    context.fillRect(offset, 0, Math.max(rowHeight, 2), size);
    context.fillRect(0, offset, size, Math.max(rowHeight, 2));
  }

  const dotSize = Math.max(rowHeight > 5 ? rowHeight - 1 : rowHeight, 1.2);
  const drawEdges = (limit: number, filter: (source: number, target: number) => boolean): void => {
    forEachSampledIndex(edgeCount, limit, (edge) => {
      const source = edges[2 * edge] ?? 0;
      const target = edges[2 * edge + 1] ?? 0;
      if (!filter(source, target)) return;
      context.fillRect(nodeOffsets[source] ?? 0, nodeOffsets[target] ?? 0, dotSize, dotSize);
      context.fillRect(nodeOffsets[target] ?? 0, nodeOffsets[source] ?? 0, dotSize, dotSize);
    });
  };
  // When many edges overlap in a pixel, lower their opacity so that density stays visible.
  const edgesPerPixel = Math.min(edgeCount, MAX_DRAWN_EDGES) / size ** 2;
  const opacity = rowHeight >= 1 ? 0.85 : Math.min(0.06 / edgesPerPixel, 0.85);
  const hasHighlight =
    hoveredCell !== undefined || hoveredNode !== undefined || selectedNodes.size > 0;
  context.fillStyle = getThemeColor("text");
  context.globalAlpha = hasHighlight ? opacity / 4 : opacity;
  drawEdges(MAX_DRAWN_EDGES, () => true);

  if (!hasHighlight) return;
  const isHighlighted = (node: number): boolean =>
    hoveredNode === undefined ? selectedNodes.has(node) : node === hoveredNode;
  context.fillStyle = getThemeColor("highlight");
  context.globalAlpha = 1;
  drawEdges(hoveredCell || selectedNodes.size > 1 ? MAX_DRAWN_EDGES : Infinity, (source, target) =>
    hoveredCell
      ? matchesCell(hoveredCell, nodeBlocks[source], nodeBlocks[target])
      : isHighlighted(source) || isHighlighted(target),
  );
}

/** Draws a stacked bar per node or, if there are more nodes than pixels, one node per pixel. */
export function drawMemberships(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
  { blocks, nodeBlocks, hoveredCell, hoveredNode }: AdjacencyScene,
): void {
  const context = prepareCanvas(canvas, width, height);
  const barCount = Math.min(blocks.order.length, Math.round(width));
  for (let bar = 0; bar < barCount; bar++) {
    const node = findNodeAtFraction(blocks.order, (bar + 0.5) / barCount);
    const left = Math.round((bar * width) / barCount);
    const right = Math.round(((bar + 1) * width) / barCount);
    context.globalAlpha = !hoveredCell || hoveredCell.includes(nodeBlocks[node] ?? -1) ? 1 : 0.2;
    let top = 0;
    getMemberships(blocks, node).forEach((membership, block) => {
      context.fillStyle = getCategoryColor(block);
      if (membership > 0.002) context.fillRect(left, top, right - left, membership * height);
      top += membership * height;
    });
  }
  if (hoveredNode === undefined) return;
  const nodeWidth = width / blocks.order.length;
  const left = blocks.order.indexOf(hoveredNode) * nodeWidth;
  context.strokeStyle = getThemeColor("text");
  context.globalAlpha = 1;
  context.strokeRect(left - 1, 0.5, nodeWidth + 2, height - 1);
}
