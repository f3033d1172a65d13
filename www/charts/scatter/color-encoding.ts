// Maps a categorical or numeric node attribute to colors.

import { extent, range } from "d3-array";
import { scaleLinear, scaleSymlog } from "d3-scale";
import { interpolateViridis } from "d3-scale-chromatic";
import { getCategoryColor } from "../palette";

/** Viridis without its two ends, which have too little contrast with a light or a dark page. */
export const SEQUENTIAL_COLORS = range(32).map((index) =>
  interpolateViridis(0.12 + (0.83 * index) / 31),
);

export interface ColorEncoding {
  /** The attribute's name. */
  label: string;
  /** The category of each node, or -1 for a missing value. A numeric attribute is binned. */
  categories: Int32Array | Uint32Array;
  getColor: (category: number) => string;
  getName: (category: number) => string;
  /** For a categorical attribute, the number of categories. */
  categoryCount?: number;
  /** For a numeric attribute, the value of each node. */
  values?: Float32Array;
  /** For a numeric attribute, the minimum and the maximum of `values`. */
  domain?: number[];
}

export function createCategoricalEncoding(
  label: string,
  categories: ColorEncoding["categories"],
  categoryNames: string[],
): ColorEncoding {
  return {
    label,
    categories,
    getColor: getCategoryColor,
    getName: (category) => categoryNames[category] ?? `no ${label}`,
    categoryCount: categoryNames.length,
  };
}

/** NaN in `values` is a missing value. `isSymlog` suits heavy-tailed values, such as degrees. */
export function createSequentialEncoding(
  label: string,
  values: Float32Array,
  isSymlog: boolean,
): ColorEncoding {
  const domain = extent(values).map((bound) => bound ?? 0);
  const toBin = (isSymlog ? scaleSymlog() : scaleLinear())
    .domain(domain)
    .rangeRound([0, SEQUENTIAL_COLORS.length - 1]);
  return {
    label,
    categories: Int32Array.from(values, (value) => (Number.isNaN(value) ? -1 : toBin(value))),
    getColor: (category) => SEQUENTIAL_COLORS[category] ?? getCategoryColor(-1),
    getName: () => `no ${label}`,
    values,
    domain,
  };
}
