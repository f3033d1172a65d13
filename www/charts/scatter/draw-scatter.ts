// Draws nodes and edges at precomputed pixel coordinates.

import { drawAxisLines, forEachSampledIndex, getDotRadius, prepareCanvas } from "../canvas";
import { getThemeColor } from "../palette";
import type { ColorEncoding } from "./color-encoding";
import { drawDots } from "./draw-dots";
import type { Highlight } from "./highlight";
import type { PixelLayout } from "./pixel-layout";
import { getPoint } from "./points";

/** More edges than this are subsampled evenly, to bound frame time. */
export const MAX_DRAWN_EDGES = 8000;

/** The effect of hypothetical edits to the graph. Positions are in data coordinates. */
export interface WhatIfOverlay {
  displacements: { node: number; position: [number, number] }[];
  newNode?: { position: [number, number]; neighbors: number[] };
}

export interface ScatterScene {
  layout: PixelLayout;
  encoding: ColorEncoding;
  /** Two node indices per edge. */
  edges: Uint32Array | undefined;
  highlight?: Highlight;
  /** Nodes that are marked with a cross. */
  crossedNodes?: number[];
  overlay?: WhatIfOverlay;
  /** Set when the coordinates are arbitrary, as in a force-directed layout. */
  hideAxes?: boolean;
  /** A thumbnail has smaller dots. */
  isThumbnail?: boolean;
}

export function drawScatter(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
  scene: ScatterScene,
): void {
  const context = prepareCanvas(canvas, width, height);
  const { layout, encoding, edges, highlight, crossedNodes = [], overlay } = scene;
  const { pixels } = layout;
  const visibleNodes = findVisibleNodes(pixels, width, height);
  const radius = getDotRadius(visibleNodes.length) * (scene.isThumbnail ? 0.45 : 1);

  context.strokeStyle = getThemeColor("grid");
  if (!scene.hideAxes) drawAxisLines(context, layout.origin, width, height);

  context.strokeStyle = getThemeColor("text");
  if (edges) drawEdges(context, pixels, edges, highlight ? 0.3 : 1);
  context.globalAlpha = highlight ? 0.3 : 0.82;
  drawDots(context, { nodes: visibleNodes, pixels, encoding, radius });
  drawCrossMarkers(context, pixels, crossedNodes, radius);
  if (overlay) drawOverlay(context, layout, overlay);

  if (!highlight) return;
  drawEdges(context, pixels, highlight.edges, 1);
  context.globalAlpha = 1;
  drawDots(context, { nodes: highlight.nodes, pixels, encoding, radius });
  if (highlight.center === undefined) return;
  drawDots(context, { nodes: [highlight.center], pixels, encoding, radius: radius + 2.5 });
  // The current path is still the center's circle.
  context.lineWidth = 1.5;
  context.stroke();
}

function findVisibleNodes(pixels: Float32Array, width: number, height: number): Uint32Array {
  const nodes = new Uint32Array(pixels.length / 2);
  let visibleCount = 0;
  for (let node = 0; node < nodes.length; node++) {
    const x = pixels[2 * node] ?? 0;
    const y = pixels[2 * node + 1] ?? 0;
    if (x >= 0 && x <= width && y >= 0 && y <= height) nodes[visibleCount++] = node;
  }
  return nodes.subarray(0, visibleCount);
}

/** Sets `globalAlpha` to an opacity that falls with the number of edges, times `opacityScale`. */
function drawEdges(
  context: CanvasRenderingContext2D,
  pixels: Float32Array,
  edges: ArrayLike<number>,
  opacityScale: number,
): void {
  const edgeCount = edges.length / 2;
  const opacity = Math.min(4 / Math.sqrt(Math.min(edgeCount, MAX_DRAWN_EDGES)), 0.4);
  context.globalAlpha = opacityScale * opacity;
  forEachSampledIndex(edgeCount, MAX_DRAWN_EDGES, (edge) => {
    context.beginPath();
    context.moveTo(...getPoint(pixels, edges[2 * edge] ?? 0));
    context.lineTo(...getPoint(pixels, edges[2 * edge + 1] ?? 0));
    context.stroke();
  });
}

function drawCrossMarkers(
  context: CanvasRenderingContext2D,
  pixels: Float32Array,
  nodes: number[],
  radius: number,
): void {
  context.beginPath();
  forEachSampledIndex(nodes.length, MAX_DRAWN_EDGES, (index) => {
    const [x, y] = getPoint(pixels, nodes[index] ?? 0);
    for (const offsetY of [-radius, radius]) {
      context.moveTo(x - radius, y - offsetY);
      context.lineTo(x + radius, y + offsetY);
    }
  });
  context.stroke();
}

/** Draws a line and a dot for each displacement, and a diamond for the new node. */
function drawOverlay(
  context: CanvasRenderingContext2D,
  { origin, scale, pixels }: PixelLayout,
  { displacements, newNode }: WhatIfOverlay,
): void {
  const toPathPoint = ([x, y]: [number, number]): string =>
    `${origin[0] + scale * x},${origin[1] - scale * y}`;
  const createLine = (node: number, position: [number, number]): Path2D =>
    new Path2D(`M${getPoint(pixels, node).join()}L${toPathPoint(position)}`);
  context.save();
  context.strokeStyle = context.fillStyle = getThemeColor("highlight");
  context.globalAlpha = 1;
  context.lineWidth = 1.5;
  for (const { node, position } of displacements) {
    context.stroke(createLine(node, position));
    context.fill(
      new Path2D(`M${toPathPoint(position)}m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0`),
    );
  }
  if (newNode) {
    context.fill(new Path2D(`M${toPathPoint(newNode.position)}m0-9l9 9l-9 9l-9-9z`));
    context.setLineDash([3, 3]);
    for (const node of newNode.neighbors) context.stroke(createLine(node, newNode.position));
  }
  context.restore();
}
