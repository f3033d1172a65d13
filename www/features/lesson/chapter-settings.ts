// Merges a chapter's settings with the user's edits.

import type { Chapter } from "../../../scripts/chapter";
import { applyRunOverrides, RUN_LETTERS } from "../../stores/run-overrides";
import type { FieldTables, FieldValues, SweepGrid } from "../../worker/types";

/** The initial samples of the chapter on a Gaussian mean, and their standard deviation. */
export const GAUSSIAN_EXAMPLE = { samples: [1.7, 2.5, 3.3], noise: 1.5 };

/**
 * Returns the complete settings of each of the chapter's runs. In `edits`, a key such as `b.beta`
 * applies to one run, and a key such as `beta` to every run that does not override that setting.
 */
export function getRunSettings(
  fields: FieldTables,
  chapter: Chapter,
  edits: FieldValues,
): FieldValues[] {
  const editEntries = Object.entries<string>(edits);
  const defaults = Object.fromEntries(fields.run.map((field) => [field.name, field.default]));
  const sharedSettings = {
    ...defaults,
    ...chapter.settings,
    ...Object.fromEntries(editEntries.filter(([name]) => Object.hasOwn(defaults, name))),
  };
  const runOverrides = chapter.lanes.map((overrides, runIndex) => {
    const prefix = `${RUN_LETTERS[runIndex]}.`;
    const runEdits = editEntries
      .filter(([name]) => name.startsWith(prefix))
      .map(([name, text]) => [name.slice(prefix.length), text] as const);
    return Object.fromEntries([
      ...Object.entries(overrides).filter(([name]) => name !== "label"),
      ...runEdits,
    ]);
  });
  return applyRunOverrides(sharedSettings, runOverrides);
}

export function getGraphSettings(chapter: Chapter, edits: FieldValues): FieldValues {
  return { ...chapter.graph, ...(edits.graph && { graph: edits.graph }) };
}

/** Returns the sweep that averages each run's AUC over `seedCount` seeds, for `meanAuc`. */
export function createSeedSweepPlan(runSettings: FieldValues[], seedCount: number): SweepGrid {
  return {
    priors: runSettings.map((settings) => settings.prior ?? ""),
    betas: [runSettings[0]?.beta ?? ""],
    seeds: seedCount,
  };
}
