/** Formats `value` to `significantDigits`, with a Unicode minus sign. */
export function formatNumber(value: number, significantDigits = 3): string {
  const rounded = Number(value.toPrecision(significantDigits));
  const needsExponent = rounded !== 0 && (Math.abs(rounded) >= 1e5 || Math.abs(rounded) < 1e-4);
  return (needsExponent ? rounded.toExponential() : String(rounded))
    .replace("e+", "e")
    .replaceAll("-", "−");
}

/** Formats `value` to two significant digits. A magnitude below 0.005 is formatted as 0. */
export function formatApproximateNumber(value: number): string {
  return formatNumber(Math.abs(value) < 0.005 ? 0 : value, 2);
}

/** Formats a score from 0 to 100 with one decimal, or a dash if it is undefined. */
export function formatScore(score: number | undefined): string {
  return score?.toFixed(1) ?? "–";
}

/** Formats a `fraction` from 0 to 1. A value below 1 is never rounded up to 100%. */
export function formatPercent(fraction: number): string {
  if (fraction > 0.995 && fraction < 1) return ">99%";
  return `${formatNumber(100 * fraction, fraction >= 0.995 ? 3 : 2)}%`;
}

/** Formats `count` followed by `noun`, in the plural unless `count` is 1. */
export function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
