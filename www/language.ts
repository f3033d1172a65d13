// Under the C locale, browsers on Linux report an invalid language tag, such as "C". uPlot passes
// `navigator.language` to `Intl.NumberFormat` as it is imported, which then throws a RangeError.

try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperty(navigator, "language", { value: "en-US" });
}
