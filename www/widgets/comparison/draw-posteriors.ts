// Draws each node's posterior and the prior's contours, at a scale that the caller sets.

import {
  drawAxisLines,
  forEachSampledIndex,
  getDotRadius,
  prepareCanvas,
} from "../../charts/canvas";
import { FONT, getCategoryColor, getThemeColor } from "../../charts/palette";
import { getPoint } from "../../charts/scatter/points";
import type { RunFrame } from "../../worker/types";

/** In latent units. The viewport always contains the 2σ contour of the standard normal prior. */
const MIN_VIEWPORT_RADIUS = 2.3;
/** More ellipses than this are indistinguishable and slow to draw. */
const MAX_ELLIPSES = 400;
const MARGIN_PIXELS = 6;
/** An end angle in radians that exceeds 2π, and so closes an arc. */
const FULL_TURN = 7;

export interface Viewport {
  width: number;
  height: number;
  /** Pixels per latent unit. */
  scale: number;
}

/** Returns a viewport centered on the origin that fits points within `dataRadius` of it. */
export function createViewport(width: number, height: number, dataRadius: number): Viewport {
  const pixelRadius = Math.max(Math.min(width, height) / 2 - MARGIN_PIXELS, 1);
  return { width, height, scale: pixelRadius / Math.max(1.25 * dataRadius, MIN_VIEWPORT_RADIUS) };
}

/** Returns interleaved x and y pixel coordinates. Outliers are clamped to the viewport. */
export function toClampedPixels(
  points: [number, number][],
  { width, height, scale }: Viewport,
): Float32Array {
  const clampOffset = (offset: number, size: number): number =>
    Math.min(Math.max(size / 2 + offset, MARGIN_PIXELS), size - MARGIN_PIXELS);
  return Float32Array.from(
    points.flatMap(([x, y]) => [clampOffset(scale * x, width), clampOffset(-scale * y, height)]),
  );
}

/** The argument of `getClass`, and `hoveredIndex`, are indices into `points`. */
export function drawPosteriors(
  canvas: HTMLCanvasElement,
  viewport: Viewport,
  { points, ellipses, priorSigma }: Pick<RunFrame, "points" | "ellipses" | "priorSigma">,
  getClass: (index: number) => number,
  hoveredIndex: number | undefined,
): void {
  const { width, height, scale } = viewport;
  const context = prepareCanvas(canvas, width, height);
  const pixels = toClampedPixels(points, viewport);
  const centerX = width / 2;
  const centerY = height / 2;
  context.strokeStyle = getThemeColor("grid");
  drawAxisLines(context, [centerX, centerY], width, height);

  // Cap radii: a shape far larger than the viewport looks the same and takes far longer to draw.
  const toPixelRadius = (radius: number): number => Math.min(scale * radius, 2 * (width + height));
  const traceEllipse = (index: number, shape = ellipses[index] ?? ([0, 0, 0] as const)): void => {
    const [x, y] = getPoint(pixels, index);
    const [radiusX, radiusY, angle] = shape;
    context.beginPath();
    context.ellipse(x, y, toPixelRadius(radiusX), toPixelRadius(radiusY), -angle, 0, FULL_TURN);
  };
  const drawDot = (index: number, pixelRadius: number): void => {
    traceEllipse(index, [pixelRadius / scale, pixelRadius / scale, 0]);
    context.fillStyle = getCategoryColor(getClass(index));
    context.fill();
  };

  context.globalAlpha = Math.min(1.6 / Math.sqrt(Math.min(points.length, MAX_ELLIPSES)), 0.35);
  forEachSampledIndex(ellipses.length, MAX_ELLIPSES, (index) => {
    traceEllipse(index);
    context.strokeStyle = getCategoryColor(getClass(index));
    context.stroke();
  });
  const dotRadius = 0.7 * getDotRadius(points.length);
  context.globalAlpha = 0.85;
  for (const index of points.keys()) drawDot(index, dotRadius);

  context.globalAlpha = 1;
  if (priorSigma) {
    context.strokeStyle = context.fillStyle = getThemeColor("normal");
    context.font = FONT;
    context.lineWidth = 1.2;
    context.setLineDash([4, 3]);
    const outerRadius = toPixelRadius(2 * priorSigma);
    for (const radius of [toPixelRadius(priorSigma), outerRadius]) {
      context.beginPath();
      context.arc(centerX, centerY, radius, 0, FULL_TURN);
      context.stroke();
    }
    context.fillText("prior", centerX + 0.74 * outerRadius, centerY - 0.74 * outerRadius);
  }

  if (hoveredIndex === undefined) return;
  context.setLineDash([]);
  context.strokeStyle = getThemeColor("text");
  context.lineWidth = 1.5;
  traceEllipse(hoveredIndex);
  context.stroke();
  drawDot(hoveredIndex, dotRadius + 2.5);
  context.stroke();
}
