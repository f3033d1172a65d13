// A chart as plain data, from which its table, SVG and PNG are generated.

import { getCategoryColor } from "../palette";

export interface FigureRow {
  name?: string;
  x: number | string;
  y: number | string;
  /** The category or quantity that the color encodes. */
  color?: number | string;
  /** The bounds of an error band around `y`. */
  low?: number;
  high?: number;
  /** The fill color and the text of a heatmap cell, as displayed on screen. */
  fill?: string;
  text?: string;
}

export interface Figure {
  mark: "line" | "point" | "square" | "rect" | "bar";
  /** The table's column headers, in order. They are also the axis and legend titles. */
  labels: Partial<Record<keyof FigureRow, string>>;
  rows: FigureRow[];
  /** The color of each category, if `FigureRow.color` is categorical. */
  colors?: Map<string, string>;
  /** The Vega color scheme, if `FigureRow.color` is numeric. */
  scheme?: "viridis";
  /**
   * The color bar legend for rows that have a `fill`: `colors` are its evenly spaced color stops,
   * `labels` are its evenly spaced tick labels, and `title` is the legend title.
   */
  gradient?: { colors: string[]; labels: string[]; title: string };
  /** A description of the run and the step. */
  subtitle?: string;
  logarithmic?: { x: boolean; y: boolean };
  /** Line segments drawn behind the marks, such as a graph's edges. */
  segments?: Record<"x" | "y" | "x2" | "y2", number>[];
  /** Set when the coordinates are arbitrary, as in a force-directed layout. */
  hideAxes?: boolean;
  /** A description of the data that subsampling omitted. */
  note?: string;
}

/** Maps each class name, and "no label", to its color. */
export function createClassColorMap(classNames: string[]): Map<string, string> {
  const colors = new Map(classNames.map((name, index) => [name, getCategoryColor(index)]));
  return colors.set("no label", getCategoryColor(-1));
}
