// Draws many nodes at once, each in its category's color.

import { rgb } from "d3-color";
import { forEachSampledIndex } from "../canvas";
import type { ColorEncoding } from "./color-encoding";

/** More nodes than this are subsampled evenly, to bound frame time. */
export const MAX_DRAWN_NODES = 30_000;
/** Above this node count, dots are too small to show a shape, and writing pixels is far faster. */
const MAX_CIRCLES = 4000;

interface DotLayer {
  /** The indices of the nodes to draw. */
  nodes: ArrayLike<number>;
  /** Interleaved x and y pixel coordinates of every node of the graph. */
  pixels: Float32Array;
  encoding: ColorEncoding;
  radius: number;
}

export function drawDots(context: CanvasRenderingContext2D, dots: DotLayer): void {
  if (dots.nodes.length > MAX_CIRCLES) rasterizeSquares(context, dots);
  else drawCircles(context, dots);
}

function drawCircles(context: CanvasRenderingContext2D, dots: DotLayer): void {
  const { nodes, pixels, encoding, radius } = dots;
  let currentCategory: number | undefined;
  for (const node of Array.from(nodes)) {
    const category = encoding.categories[node] ?? 0;
    if (category !== currentCategory) {
      currentCategory = category;
      context.fillStyle = encoding.getColor(category);
    }
    context.beginPath();
    context.arc(pixels[2 * node] ?? 0, pixels[2 * node + 1] ?? 0, radius, 0, 2 * Math.PI);
    context.fill();
  }
}

/** Packs a CSS color into one opaque `ImageData` pixel, in the platform's byte order. */
function packRgba(color: string): number {
  const { r, g, b } = rgb(color);
  return new Uint32Array(Uint8Array.of(r, g, b, 255).buffer)[0] ?? 0;
}

function rasterizeSquares(context: CanvasRenderingContext2D, dots: DotLayer): void {
  const { nodes, pixels, encoding, radius } = dots;
  const { width, height } = context.canvas;
  if (width * height === 0) return;
  const pixelRatio = devicePixelRatio;
  const squareSize = Math.round(2 * radius * pixelRatio);
  const image = new ImageData(width, height);
  const imagePixels = new Uint32Array(image.data.buffer);
  const packedColors = new Map<number, number>();
  forEachSampledIndex(nodes.length, MAX_DRAWN_NODES, (index) => {
    const node = nodes[index] ?? 0;
    const left = Math.round(((pixels[2 * node] ?? 0) - radius) * pixelRatio);
    const top = Math.round(((pixels[2 * node + 1] ?? 0) - radius) * pixelRatio);
    const right = left + squareSize;
    const bottom = top + squareSize;
    if (!(left >= 0 && right <= width && top >= 0 && bottom <= height)) return;
    const category = encoding.categories[node] ?? 0;
    let color = packedColors.get(category);
    if (color === undefined) {
      color = packRgba(encoding.getColor(category));
      packedColors.set(category, color);
    }
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) imagePixels[row * width + column] = color;
    }
  });
  // `putImageData` does not blend, so it would erase what `context` has already drawn.
  const layer = new OffscreenCanvas(width, height);
  layer.getContext("2d")?.putImageData(image, 0, 0);
  context.drawImage(layer, 0, 0, width / pixelRatio, height / pixelRatio);
}
