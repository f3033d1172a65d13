// Converts a figure to a Vega-Lite spec for print: white background, axis titles and a legend.

import { extent } from "d3-array";
import type { TopLevelSpec } from "vega-lite";
import { getContrastingTextColor, THEME_COLORS, toLightThemeColor } from "../palette";
import type { Figure, FigureRow } from "./figure";

/** The side of a square figure, in pixels. */
const BASE_SIZE = 300;
/** A heatmap grows so that each cell fits its number, up to this many rows. */
const MAX_ANNOTATED_ROWS = 40;
const MIN_CELL_SIZE = 40;

const CONFIG = {
  font: "Helvetica, Arial, sans-serif",
  background: "white",
  view: { stroke: null },
  axis: {
    labelFontSize: 11,
    titleFontSize: 12,
    titleFontWeight: "normal",
    gridColor: THEME_COLORS.grid[0],
    labelOverlap: true,
  },
  legend: {
    labelFontSize: 11,
    titleFontSize: 12,
    titleFontWeight: "normal",
    symbolOpacity: 1,
    symbolLimit: 24,
  },
  title: { fontSize: 11, fontWeight: "normal", color: THEME_COLORS.mutedText[0], anchor: "start" },
  mark: { color: THEME_COLORS.reconstruction[0] },
  // An ARIA label on every mark would triple the file size.
  aria: false,
};

/** Replaces control characters with spaces, because XML cannot represent most of them. */
function sanitizeXmlText<T>(value: T): T | string {
  return typeof value === "string" ? value.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ") : value;
}

function createColorChannel({ labels, rows, colors, scheme }: Figure): object | undefined {
  if (!labels.color) return undefined;
  const channel = { field: "color", title: sanitizeXmlText(labels.color) };
  if (scheme) return { ...channel, type: "quantitative", scale: { scheme } };
  const usedCategories = new Set(rows.map((row) => row.color));
  const collator = new Intl.Collator("en", { numeric: true });
  const entries = [...(colors ?? [])]
    .filter(([category]) => usedCategories.has(category))
    .sort(([first], [second]) => collator.compare(first, second));
  const scale = {
    domain: entries.map(([category]) => sanitizeXmlText(category)),
    range: entries.map(([, color]) => toLightThemeColor(color)),
  };
  return { ...channel, type: "nominal", scale };
}

function createPositionChannel(figure: Figure, field: "x" | "y"): object {
  const { mark, labels, rows, logarithmic, hideAxes } = figure;
  const channel = { field, title: labels[field] };
  if (mark === "rect" || (mark === "bar" && field === "x")) {
    return {
      ...channel,
      type: "ordinal",
      sort: null,
      scale: { paddingInner: 0 },
      axis: {
        ticks: false,
        labels: mark === "rect" || rows.length <= 64,
        ...(typeof rows[0]?.[field] === "number" && { labelAngle: 0 }),
      },
    };
  }
  const scale = {
    ...(logarithmic?.[field] ? { type: "log" } : { zero: mark === "bar" }),
    reverse: mark === "square" && field === "y",
    nice: mark === "line",
    padding: mark === "point" ? 8 : 0,
  };
  const axis = hideAxes ? null : { tickCount: 5, grid: mark === "line" };
  return { ...channel, type: "quantitative", scale, axis };
}

const isAnnotated = (cells: FigureRow[]): boolean => cells.length <= MAX_ANNOTATED_ROWS ** 2;

/** Returns the layers of a heatmap, with the colors and numbers that it has on screen. */
function createHeatmapLayers({ rows, gradient }: Figure, x: object, y: object): object[] {
  const { colors = [], labels = [], title } = gradient ?? {};
  const computeEvenOffsets = (items: string[]): number[] =>
    items.map((_, index) => index / (items.length - 1));
  const cellLayer = { mark: "rect", encoding: { x, y, fill: { field: "fill", scale: null } } };
  const textLayer = {
    mark: { type: "text", fontSize: 10 },
    encoding: { x, y, text: { field: "text" }, fill: { field: "textFill", scale: null } },
  };
  // Vega draws a legend only for a scale that some mark uses.
  const legendLayer = {
    data: { values: [] },
    mark: "rect",
    encoding: {
      color: {
        field: "position",
        type: "quantitative",
        scale: { domain: computeEvenOffsets(colors), range: colors, interpolate: "rgb" },
        legend: {
          title,
          values: computeEvenOffsets(labels),
          labelExpr: `${JSON.stringify(labels)}[round(datum.value * ${labels.length - 1})]`,
        },
      },
    },
  };
  return [cellLayer, ...(isAnnotated(rows) ? [textLayer] : []), legendLayer];
}

/** A scatter plot takes the aspect ratio of its data, so that both axes have the same scale. */
function computeSize({ mark, rows }: Figure): { width: number; height: number } {
  if (mark === "rect" && isAnnotated(rows)) {
    const size = Math.max(BASE_SIZE, MIN_CELL_SIZE * Math.sqrt(rows.length));
    return { width: size, height: size };
  }
  if (mark === "rect" || mark === "square") return { width: BASE_SIZE, height: BASE_SIZE };
  if (mark !== "point") return { width: 1.2 * BASE_SIZE, height: 0.7 * BASE_SIZE };
  const getRange = (field: "x" | "y"): number => {
    const [min = 0, max = 0] = extent(rows, (row) => Number(row[field]));
    return max - min || 1;
  };
  const aspectRatio = Math.min(Math.max(getRange("x") / getRange("y"), 0.4), 2.5);
  return { width: BASE_SIZE * Math.sqrt(aspectRatio), height: BASE_SIZE / Math.sqrt(aspectRatio) };
}

export function createVegaLiteSpec(figure: Figure): TopLevelSpec {
  const { mark, labels, rows, segments = [] } = figure;
  const x = createPositionChannel(figure, "x");
  const y = createPositionChannel(figure, "y");
  const color = createColorChannel(figure);
  const markArea = Math.min(Math.max(1500 / Math.sqrt(rows.length), 4), 70);
  const markStyles = {
    line: { type: "line", strokeWidth: 1.5, point: rows.length <= 80 },
    point: { type: "circle", size: markArea / 1.5, opacity: 0.85 },
    square: { type: "square", size: markArea / 8, opacity: 0.8 },
    bar: { type: "bar" },
  };
  const bandLayer = {
    mark: { type: "area", opacity: 0.15 },
    encoding: { x, y: { ...y, field: "low" }, y2: { field: "high" }, color },
  };
  const segmentLayer = {
    data: { values: segments },
    mark: { type: "rule", color: THEME_COLORS.mutedText[0], strokeWidth: 0.5, opacity: 0.4 },
    encoding: { x, y, x2: { field: "x2" }, y2: { field: "y2" } },
  };
  const values = rows.map((row) => ({
    ...row,
    x: sanitizeXmlText(row.x),
    y: sanitizeXmlText(row.y),
    color: sanitizeXmlText(row.color),
    textFill: row.fill && getContrastingTextColor(row.fill),
  }));
  const layers =
    mark === "rect"
      ? createHeatmapLayers(figure, x, y)
      : [
          labels.low && bandLayer,
          segments.length > 0 && segmentLayer,
          { mark: markStyles[mark], encoding: { x, y, color } },
        ];
  return {
    ...computeSize(figure),
    config: CONFIG,
    title: figure.subtitle,
    data: { values },
    layer: layers.filter(Boolean),
  } as TopLevelSpec;
}
