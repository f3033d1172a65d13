// The stores that components can use. `www/app/app-container.svelte.ts` constructs and connects them.

import type { Autosave } from "../persistence/autosave.svelte";
import type { ClassificationStore } from "./classification.svelte";
import type { ComparisonController } from "./comparison.svelte";
import type { DatasetLoader } from "./dataset-loader";
import type { DatasetStore } from "./dataset.svelte";
import type { DialogStore } from "./dialogs.svelte";
import type { ErrorStore } from "./errors.svelte";
import type { ExperimentStore } from "./experiments.svelte";
import type { LessonProgress } from "./lesson-progress.svelte";
import type { LinkPredictionStore } from "./link-predictions.svelte";
import type { LoadProgress } from "./load-progress.svelte";
import type { ProjectionStore } from "./projection.svelte";
import type { RunController } from "./run.svelte";
import type { SelectionStore } from "./selection.svelte";
import type { SettingsEditor } from "./settings-editor";
import type { SettingsStore } from "./settings.svelte";
import type { SweepStore } from "./sweep.svelte";
import type { UrlState } from "./url-state";
import type { WhatIfStore } from "./what-if.svelte";
import type { WorkspaceRestorer } from "./workspace-restorer.svelte";

export interface AppStores {
  readonly errors: ErrorStore;
  readonly dialogs: DialogStore;
  readonly settings: SettingsStore;
  readonly editor: SettingsEditor;
  readonly url: UrlState;

  readonly dataset: DatasetStore;
  readonly loader: DatasetLoader;
  readonly loadProgress: LoadProgress;
  readonly autosave: Autosave;
  readonly restorer: WorkspaceRestorer;

  /** The single run of the main tabs. */
  readonly run: RunController;
  readonly projection: ProjectionStore;
  /** These stores are replaced for each graph, since they contain node indices. */
  readonly selection: SelectionStore;
  readonly whatIf: WhatIfStore;
  /** Replaced whenever the run advances, so that results of an earlier step are never displayed. */
  readonly predictions: LinkPredictionStore;
  readonly classification: ClassificationStore;

  /** The runs and the sweep of the Compare tab. They are retained while another tab is open. */
  readonly comparison: ComparisonController;
  readonly sweep: SweepStore;
  readonly lessonComparison: ComparisonController;
  readonly lessonProgress: LessonProgress;
  readonly experiments: ExperimentStore;
}
