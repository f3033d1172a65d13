// Draws a square matrix whose rows and columns may differ in size.

import { cumsum, pairs, sum } from "d3-array";
import { prepareCanvas } from "../canvas";
import { type Cell, matchesCell } from "../cell";
import { formatNumber } from "../format";
import { FONT, getContrastingTextColor } from "../palette";
import { type DivergingScale, getDivergingColor } from "./color-scale";

/**
 * Returns the start of each row as a fraction of the total, followed by 1. So that every row can
 * be hovered, `sizes` are raised to at least `minRelativeSize` times their mean.
 */
export function computeRowBounds(sizes: number[], minRelativeSize = 0.3): number[] {
  const minSize = (minRelativeSize * sum(sizes)) / sizes.length;
  const rowEnds = cumsum(sizes, (size: number) => Math.max(size, minSize));
  return [0, ...rowEnds.map((end) => end / (rowEnds.at(-1) ?? 1))];
}

/** Returns the index of the row that contains `fraction`, clamped to the valid rows. */
export function findRowAtFraction(rowBounds: number[], fraction: number): number {
  const row = rowBounds.slice(0, -1).findLastIndex((bound) => bound <= fraction);
  return Math.max(row, 0);
}

export interface HeatmapScene {
  /** The matrix, in row-major order. */
  values: ArrayLike<number>;
  /** The result of `computeRowBounds`. The columns have the same bounds. */
  rowBounds: number[];
  scale: DivergingScale;
  highlightedCell: Cell | undefined;
}

/** Draws a `size` × `size` pixel heatmap, with the value in each cell that is large enough. */
export function drawHeatmap(
  canvas: HTMLCanvasElement,
  size: number,
  { values, rowBounds, scale, highlightedCell }: HeatmapScene,
): void {
  const context = prepareCanvas(canvas, size, size);
  context.font = FONT;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineWidth = 2;
  const rowCount = rowBounds.length - 1;
  // Snap to device pixels, or the gaps between cells would vary in width from frame to frame.
  const pixelBounds = rowBounds.map(
    (bound) => Math.round(bound * size * devicePixelRatio) / devicePixelRatio,
  );
  const gap = size / rowCount >= 8 ? 1 : 0;
  const spans = pairs(pixelBounds, (start, end) => [start, end - start - gap] as const);
  spans.forEach(([y, height], row) => {
    spans.forEach(([x, width], column) => {
      const value = values[row * rowCount + column] ?? 0;
      const color = getDivergingColor(scale.normalizeValue(value));
      context.fillStyle = color;
      context.fillRect(x, y, width, height);
      if (highlightedCell && matchesCell(highlightedCell, row, column)) {
        context.strokeStyle = getContrastingTextColor(color);
        context.strokeRect(x + 1, y + 1, width - 2, height - 2);
      }
      if (width < 38 || height < 18) return;
      context.fillStyle = getContrastingTextColor(color);
      context.fillText(formatNumber(value, 2), x + width / 2, y + height / 2, width - 4);
    });
  });
}
