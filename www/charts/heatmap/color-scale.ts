// Diverging color scales on ColorBrewer's RdBu, which is colorblind-safe.

import { max, min, range } from "d3-array";
import { interpolateRdBu } from "d3-scale-chromatic";
import { formatNumber } from "../format";

const DIVERGING_COLORS = range(255).map((index) => interpolateRdBu(1 - index / 254));

export interface DivergingScale {
  /** Maps a value to a position from -1 (darkest blue) to 1 (darkest red). */
  normalizeValue: (value: number) => number;
  /** The position of the scale's low end. Its high end is at 1. */
  minPosition: number;
  tickLabels: [low: string, middle: string, high: string];
}

/** Returns the color at `position`, which is clamped to [-1, 1]. */
export function getDivergingColor(position: number): string {
  const index = Math.round(127 * (1 + Math.min(Math.max(position, -1), 1)));
  return DIVERGING_COLORS[index] ?? "transparent";
}

/** Returns evenly spaced colors for the scale's legend, from its low end to its high end. */
export function listLegendColors({ minPosition }: DivergingScale): string[] {
  return range(-1, 1.01, 0.125).map((offset) =>
    getDivergingColor(offset < 0 ? -offset * minPosition : offset),
  );
}

/** Returns a linear scale that is centered on zero and covers `values`. */
export function createSignedScale(values: Float32Array): DivergingScale {
  const maxMagnitude = max(values, Math.abs) || 1;
  return {
    normalizeValue: (value) => value / maxMagnitude,
    minPosition: -1,
    tickLabels: [formatNumber(-maxMagnitude, 2), "0", `+${formatNumber(maxMagnitude, 2)}`],
  };
}

/** Returns a logarithmic scale for link `rates`, centered on the graph's `density`. */
export function createRateScale(rates: number[], density: number): DivergingScale {
  // Most cells of most graphs have low rates, which in the darkest blue would dominate the heatmap.
  const minPosition = -0.6;
  const minRate = min(rates) ?? density;
  // The limit of 20 stops a rate near zero from compressing the others toward white. The limit of
  // 4 keeps a nearly uniform Π nearly uniform in color.
  const ratioBelow = Math.min(Math.max(density / minRate, 4), 20);
  const ratioAbove = Math.max((max(rates) ?? density) / density, 4);
  const isClamped = minRate < density / ratioBelow / 1.01;
  return {
    normalizeValue(rate) {
      const logRatio = Math.log(rate / density);
      return logRatio > 0
        ? logRatio / Math.log(ratioAbove)
        : minPosition * Math.min(-logRatio / Math.log(ratioBelow), 1);
    },
    minPosition,
    tickLabels: [
      `${isClamped ? "<" : ""}${formatNumber(density / ratioBelow, 2)}`,
      `${formatNumber(density, 2)} overall`,
      formatNumber(density * ratioAbove, 2),
    ],
  };
}
