// The settings in which each compared run differs from the shared ones: the URL key `lanes`.

import type { FieldValues } from "../worker/types";

export const MIN_COMPARED_RUNS = 2;
export const MAX_COMPARED_RUNS = 4;
export const RUN_LETTERS = ["a", "b", "c", "d"];

function parseEntry(entry: string): [name: string, value: string] {
  const [name = "", ...valueParts] = entry.split(":");
  return [name.trim(), valueParts.join(":")];
}

/** Parses `text` such as `prior:flat;model:gae,latent:2`, without validating it. */
export function parseRunOverrides(text: string): FieldValues[] {
  return text.split(";").map((runText) => {
    const entries = runText.split(",").filter((entry) => entry.trim());
    return Object.fromEntries(entries.map(parseEntry));
  });
}

export function formatRunOverrides(runOverrides: FieldValues[]): string {
  const formatEntries = (overrides: FieldValues): string[] =>
    Object.entries(overrides).map(([name, value]) => `${name}:${value}`);
  return runOverrides.map((overrides) => formatEntries(overrides).join(",")).join(";");
}

/** Returns each run's full settings. A run is a VGAE unless its overrides name another model. */
export function applyRunOverrides(shared: FieldValues, runOverrides: FieldValues[]): FieldValues[] {
  return runOverrides.map((overrides) => ({
    ...shared,
    model: "vgae",
    prior: "auto",
    ...overrides,
  }));
}

/** The end step after a change at `step`: extended if less than half of `stepCount` remains. */
export function getExtendedEndStep(step: number, endStep: number, stepCount: number): number {
  return endStep - step < stepCount / 2 ? step + stepCount : endStep;
}
