// Finds or adds the compared run that corresponds to a sweep point.

import { applyRunOverrides, MAX_COMPARED_RUNS } from "../../stores/run-overrides";
import type { FieldValues, Report } from "../../worker/types";

/**
 * Returns `runOverrides` without their `beta`, and including a run that has the first run's
 * settings under `prior`. Settings that a run's entry in `reports` lists as ignored are not
 * compared.
 */
export function includeSweepRun(
  sharedSettings: FieldValues,
  runOverrides: FieldValues[],
  reports: Report[],
  prior: string,
): FieldValues[] {
  const overridesWithoutBeta = runOverrides.map((overrides) =>
    Object.fromEntries(Object.entries(overrides).filter(([name]) => name !== "beta")),
  );
  const runSettings = applyRunOverrides(sharedSettings, overridesWithoutBeta);
  const isSweepRun = (report: Report, runIndex: number): boolean =>
    report.prior.name === prior &&
    Object.entries(runSettings[runIndex] ?? {}).every(
      ([name, text]) =>
        name === "prior" || report.ignored.includes(name) || text === runSettings[0]?.[name],
    );
  if (reports.some(isSweepRun)) return overridesWithoutBeta;
  // At `MAX_COMPARED_RUNS`, replace the first run: the sweep does not depend on that run's prior.
  const insertIndex = runOverrides.length < MAX_COMPARED_RUNS ? runOverrides.length : 0;
  return overridesWithoutBeta.toSpliced(insertIndex, 1, { ...overridesWithoutBeta[0], prior });
}
