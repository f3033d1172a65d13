import { forEachSampledIndex } from "../canvas";
import type { Figure, FigureRow } from "../figure/figure";
import type { ColorEncoding } from "./color-encoding";
import { MAX_DRAWN_NODES } from "./draw-dots";
import { MAX_DRAWN_EDGES } from "./draw-scatter";
import { getPoint } from "./points";

/**
 * Returns a scatter plot as an exportable figure. `points` contains interleaved x and y, with NaN
 * for an omitted node, and `edges` contains two node indices per edge.
 */
export function createScatterFigure(
  points: Float32Array,
  encoding: ColorEncoding,
  nodeNames: string[],
  edges: Uint32Array = new Uint32Array(),
): Figure {
  const nodes = [...encoding.categories.keys()].filter((node) => !Number.isNaN(points[2 * node]));
  const rows: FigureRow[] = [];
  const colors = new Map<string, string>();
  forEachSampledIndex(nodes.length, MAX_DRAWN_NODES, (index) => {
    const node = nodes[index] ?? 0;
    const [x, y] = getPoint(points, node);
    const category = encoding.categories[node] ?? 0;
    const categoryName = encoding.getName(category);
    colors.set(categoryName, encoding.getColor(category));
    const color = encoding.values?.[node] ?? categoryName;
    rows.push({ name: nodeNames[node] ?? String(node), x, y, color });
  });
  const segments: Figure["segments"] = [];
  forEachSampledIndex(edges.length / 2, MAX_DRAWN_EDGES, (edge) => {
    const [x, y] = getPoint(points, edges[2 * edge] ?? 0);
    const [x2, y2] = getPoint(points, edges[2 * edge + 1] ?? 0);
    segments.push({ x, y, x2, y2 });
  });
  return {
    mark: "point",
    labels: { name: "node", x: "x", y: "y", color: encoding.label },
    rows,
    segments,
    ...(encoding.values ? { scheme: "viridis" } : { colors }),
    note: rows.length < nodes.length ? `${rows.length} of ${nodes.length} nodes.` : undefined,
  };
}
