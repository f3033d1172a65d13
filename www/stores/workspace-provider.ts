// Adapts the stores to `WorkspaceProvider`, so that `Autosave` does not import them.

import type { SectionTracker } from "../persistence/section-tracker.svelte";
import type { WorkspaceProvider } from "../persistence/workspace-provider";
import type { ComparisonController } from "./comparison.svelte";
import type { DatasetStore } from "./dataset.svelte";
import type { ExperimentStore } from "./experiments.svelte";
import type { RunController } from "./run.svelte";
import type { SettingsStore } from "./settings.svelte";
import type { SweepStore } from "./sweep.svelte";
import type { UrlState } from "./url-state";

interface WorkspaceProviderDependencies {
  comparison: ComparisonController;
  dataset: DatasetStore;
  experiments: ExperimentStore;
  lessonComparison: ComparisonController;
  run: RunController;
  sections: SectionTracker;
  settings: SettingsStore;
  sweep: SweepStore;
  url: UrlState;
}

export function createWorkspaceProvider(stores: WorkspaceProviderDependencies): WorkspaceProvider {
  const {
    comparison,
    dataset,
    experiments,
    lessonComparison,
    run,
    sections,
    settings,
    sweep,
    url,
  } = stores;
  const loops = [run, comparison, lessonComparison];
  return {
    run,
    url,
    dataset,
    getFieldValues: () => settings.values,
    getSections: () => sections.current,
    getCompareStep: () => (settings.values.view === "compare" ? comparison.step : undefined),
    isTraining: () => loops.some((loop) => loop.playing && loop.stepRate > 0),
    isBusy: () => loops.some((loop) => loop.isBusy) || sweep.isRunning || !!experiments.activeTrial,
  };
}
