// Maps data coordinates to pixels, with the same scale on both axes.

import { tickStep } from "d3-array";
import type { Bounds } from "./points";

const DEFAULT_MARGIN = 14;
const TARGET_SCALE_BAR_PIXELS = 56;

export interface PixelLayout {
  /** The pixel coordinates of each node. */
  pixels: Float32Array;
  /** The pixel coordinates of the data origin. */
  origin: [number, number];
  /** Pixels per data unit. */
  scale: number;
  /** The scale bar's length: `units` in data units, rounded to a tick step, and `pixels`. */
  ruler: { units: number; pixels: number };
}

/** Fits `bounds` into `width` × `height` pixels less `margin`, then applies d3's `zoom`. */
export function computePixelLayout(
  points: Float32Array,
  bounds: Bounds,
  width: number,
  height: number,
  margin = DEFAULT_MARGIN,
  zoom = { k: 1, x: 0, y: 0 },
): PixelLayout {
  const [left, right, bottom, top] = bounds;
  const getScale = (pixelLength: number, dataLength: number): number =>
    Math.max(pixelLength - 2 * margin, 1) / Math.max(dataLength, 1e-12);
  const baseScale = Math.min(getScale(width, right - left), getScale(height, top - bottom));
  const scale = zoom.k * baseScale;
  const originX = zoom.x + (zoom.k * (width - baseScale * (left + right))) / 2;
  const originY = zoom.y + (zoom.k * (height + baseScale * (bottom + top))) / 2;
  const pixels = new Float32Array(points.length);
  for (let offset = 0; offset < points.length; offset += 2) {
    pixels[offset] = originX + scale * (points[offset] ?? 0);
    pixels[offset + 1] = originY - scale * (points[offset + 1] ?? 0);
  }
  const units = tickStep(0, TARGET_SCALE_BAR_PIXELS / scale, 1);
  return { pixels, origin: [originX, originY], scale, ruler: { units, pixels: units * scale } };
}
