import { range } from "d3-array";

/** Returns 1, 2 and 5 times each power of ten, from `minExponent` to below `maxExponent`. */
function listPreferredNumbers(minExponent: number, maxExponent: number): number[] {
  return range(minExponent, maxExponent).flatMap((exponent) =>
    [1, 2, 5].map((mantissa) => Number(`${mantissa}e${exponent}`)),
  );
}

/** The values that a slider snaps to, by field name. The adjacent text input accepts any other. */
export const SLIDER_VALUES: Partial<Record<string, number[]>> = {
  beta: [0, ...listPreferredNumbers(-1, 5)],
  sigma0: [...listPreferredNumbers(-1, 4), 10_000],
  floor: range(-12, 1),
  labels: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000],
  nodes: [40, 60, 100, 150, 200, 300, 400, 600, 800, 1000, 1500, 2000, 3000, 5000, 10_000, 20_000],
  groups: range(2, 11),
  degree: [2, 3, 4, 6, 8, 10, 12, 16, 20, 25, 30, 40, 50, 60],
  contrast: [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100],
};
