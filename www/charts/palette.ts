// Colors for canvas and SVG charts. The colors of the rest of the page are in style.css.

import { hcl } from "d3-color";

/** Each color in the light theme, then in the dark theme. */
export const THEME_COLORS = {
  text: ["#1c2733", "#e4eaf0"],
  mutedText: ["#586675", "#9fadbb"],
  grid: ["#eceef1", "#27323e"],
  highlight: ["#c2185b", "#ff6fa5"],
  unlabeled: ["#aab3bd", "#66727f"],
  reconstruction: ["#17456b", "#8fc1ee"],
  training: ["#7f8c9a", "#7f8c9a"],
  validation: ["#d55e00", "#f08a3c"],
  normal: ["#a8508c", "#e08fc6"],
  flat: ["#00767f", "#3cc5d1"],
  jeffreys: ["#bd4f00", "#f5934d"],
  jeffreysPrinted: ["#8c1d18", "#f2837d"],
  violet: ["#5e4fc2", "#a99ff2"],
  olive: ["#647200", "#b4c443"],
  azure: ["#2470b5", "#6db3f2"],
  brown: ["#7a4b12", "#cf9f63"],
  indigo: ["#332288", "#8877e6"],
  wine: ["#882255", "#c4487f"],
  charcoal: ["#444444", "#c8c8c8"],
} as const;

type ThemeColorName = keyof typeof THEME_COLORS;

export const FONT = '11px "Inter Variable", system-ui, sans-serif';

const LIGHT_TEXT = "#ffffff";
const DARK_TEXT = "#000000";

const PRIOR_COLOR_NAMES: Partial<Record<string, ThemeColorName>> = {
  normal: "normal",
  flat: "flat",
  jeffreys: "jeffreys",
  "jeffreys-printed": "jeffreysPrinted",
};

/** Colors by run index, for runs that have the same prior. */
const FALLBACK_RUN_COLOR_NAMES = ["violet", "olive", "azure", "brown"] as const;

/** For each theme: Okabe and Ito's colorblind-safe palette, then further hues from Paul Tol's. */
const CATEGORY_COLORS = ([0, 1] as const).map((theme): string[] => [
  ...["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", THEME_COLORS.indigo[theme]],
  ...["#999933", THEME_COLORS.wine[theme], "#44aa99", "#ddcc77", THEME_COLORS.charcoal[theme]],
]);

let themeIndex: 0 | 1 = 0;

/** Selects the theme and returns its index. The caller must redraw every existing chart. */
export function setColorScheme(isDark: boolean): number {
  themeIndex = isDark ? 1 : 0;
  return themeIndex;
}

export function getThemeColor(name: ThemeColorName): string {
  return THEME_COLORS[name][themeIndex];
}

/** Maps a dark theme `color` to its light theme equivalent. Any other color is unchanged. */
export function toLightThemeColor(color: string): string {
  return Object.values(THEME_COLORS).find(([, darkColor]) => darkColor === color)?.[0] ?? color;
}

/** Returns the color of `prior`, which the lesson's equations also use for its term. */
export function getPriorColor(prior: string): string {
  return getThemeColor(PRIOR_COLOR_NAMES[prior] ?? "mutedText");
}

/** Returns a color for each run: its prior's color, unless another run has the same prior. */
export function getRunColors(priors: string[]): string[] {
  const isUnique = (prior: string): boolean => priors.indexOf(prior) === priors.lastIndexOf(prior);
  return priors.map((prior, runIndex) =>
    isUnique(prior)
      ? getPriorColor(prior)
      : getThemeColor(FALLBACK_RUN_COLOR_NAMES[runIndex] ?? "text"),
  );
}

/** Returns the color of the class or block `index`, where -1 means unlabeled. */
export function getCategoryColor(index: number): string {
  if (index < 0) return getThemeColor("unlabeled");
  const colors = CATEGORY_COLORS[themeIndex] ?? [];
  // Beyond the palette, steps of the golden angle keep consecutive hues far apart.
  return (colors[index] ??= hcl(index * 137.5, 45, 42 + 16 * (index % 3)).formatHex());
}

/** Returns black or white, whichever has more contrast with `background`. */
export function getContrastingTextColor(background: string): string {
  return hcl(background).l > 49.5 ? DARK_TEXT : LIGHT_TEXT;
}
