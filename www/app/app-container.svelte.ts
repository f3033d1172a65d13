// The composition root: it constructs every store and connects them. It has no logic of its own
// but the order of startup.

import { Autosave } from "../persistence/autosave.svelte";
import { SectionTracker } from "../persistence/section-tracker.svelte";
import { bindSource } from "../persistence/sections";
import type { AppStores } from "../stores/app-stores";
import { ClassificationStore } from "../stores/classification.svelte";
import { ComparisonController } from "../stores/comparison.svelte";
import { DatasetLoader } from "../stores/dataset-loader";
import { DatasetStore } from "../stores/dataset.svelte";
import { DialogStore } from "../stores/dialogs.svelte";
import { ErrorStore } from "../stores/errors.svelte";
import { ExperimentStore } from "../stores/experiments.svelte";
import { LessonProgress } from "../stores/lesson-progress.svelte";
import { LinkNavigator } from "../stores/link-navigator";
import { LinkPredictionStore } from "../stores/link-predictions.svelte";
import { LoadProgress } from "../stores/load-progress.svelte";
import {
  createPageFields,
  getFieldDefaults,
  pickFieldValues,
  type RouteChoices,
} from "../stores/page-fields";
import { ProjectionStore } from "../stores/projection.svelte";
import { RunLifecycle } from "../stores/run-lifecycle";
import { RunController } from "../stores/run.svelte";
import { SelectionStore } from "../stores/selection.svelte";
import { SettingsEditor } from "../stores/settings-editor";
import { CORE_LOAD_ERROR, SettingsStore } from "../stores/settings.svelte";
import { SweepStore } from "../stores/sweep.svelte";
import { UrlState } from "../stores/url-state";
import { WhatIfStore } from "../stores/what-if.svelte";
import { createWorkspaceProvider } from "../stores/workspace-provider";
import { WorkspaceRestorer } from "../stores/workspace-restorer.svelte";
import { getErrorMessage } from "../worker/errors";
import type { FieldValues } from "../worker/types";

/** Inside `$derived`, constructs a new store whenever `_dependency` changes. */
const createKeyedStore = <T>(_dependency: unknown, Store: new () => T): T => new Store();

/** Each store that receives `this` declares the fields that it uses, all initialized before it. */
export class AppContainer implements AppStores {
  readonly errors = new ErrorStore();
  readonly dialogs = new DialogStore();
  readonly url = new UrlState();
  readonly dataset = new DatasetStore();
  readonly loadProgress = new LoadProgress();
  // New settings can remove the hovered element, which then never receives `pointerleave`.
  readonly settings: SettingsStore = new SettingsStore(this.dataset, this.url, () =>
    this.selection.clearHover(),
  );

  readonly run: RunController = new RunController(
    () => this.settings.values,
    (error) => this.lifecycle.handleRunError(error),
  );
  readonly projection = new ProjectionStore(this.run, this.errors.reportError);
  readonly selection = $derived(createKeyedStore(this.run.graph, SelectionStore));
  readonly whatIf = $derived(createKeyedStore(this.run.graph, WhatIfStore));
  readonly predictions = $derived(
    new LinkPredictionStore(this.run.createSnapshotQuery(), this.errors.reportError),
  );
  /** A string compares by value, so a change to any other setting retains the classification. */
  private readonly classifierJson = $derived(
    JSON.stringify(
      pickFieldValues(this.settings.fields?.classification ?? [], this.settings.values),
    ),
  );
  readonly classification = $derived.by(() => {
    const { classifierJson } = this;
    const queryEngine = this.run.createSnapshotQuery(() => this.classifierJson === classifierJson);
    return new ClassificationStore(queryEngine, JSON.parse(classifierJson) as FieldValues);
  });

  readonly comparison = new ComparisonController(this.errors.reportError);
  readonly sweep = new SweepStore(this.errors.reportError);
  readonly lessonComparison = new ComparisonController(this.errors.reportError);
  readonly lessonProgress = new LessonProgress();
  readonly experiments = new ExperimentStore(this.errors.reportError);

  /** The keys are a storage format: a later release must accept the state that this one saved. */
  readonly sections: SectionTracker = new SectionTracker(
    {
      selection: () => this.selection,
      whatIf: () => this.whatIf,
      stepChoice: () => this.run,
      lesson: () => this.lessonProgress,
      comparison: () => bindSource(this.comparison, this.dataset.source),
      sweep: () => bindSource(this.sweep, this.dataset.source),
      experiments: () => bindSource(this.experiments, this.dataset.source),
    },
    this.errors.reportError,
  );
  readonly autosave: Autosave = new Autosave(createWorkspaceProvider(this));

  readonly lifecycle: RunLifecycle = new RunLifecycle(this);
  readonly loader: DatasetLoader = new DatasetLoader(this);
  readonly editor: SettingsEditor = new SettingsEditor(this);
  readonly linkNavigator: LinkNavigator = new LinkNavigator(this);
  readonly restorer: WorkspaceRestorer = new WorkspaceRestorer(this);

  constructor(routes: RouteChoices) {
    this.run.wrapReset = (reset) => this.lifecycle.updateRun(this.settings.values, reset);
    this.comparison.wrapReset = (reset) => this.lifecycle.resetComparison(reset);
    this.run.enqueueTask(() => this.runStartup(routes));
  }

  private async runStartup(routes: RouteChoices): Promise<void> {
    const coreFields = await this.run.engine.loadCore().catch((cause: unknown) => {
      throw new Error(`${CORE_LOAD_ERROR} (${getErrorMessage(cause)})`, { cause });
    });
    const fields = createPageFields(coreFields, routes);
    this.settings.fields = fields;
    try {
      await this.restorer.openInitialWorkspace();
    } finally {
      // If the link or the workspace cannot be opened, the page still needs a graph.
      if (!this.run.graph) await this.loader.openBuiltInGraph(getFieldDefaults(fields));
      this.loader.isStartupComplete = true;
    }
  }
}
