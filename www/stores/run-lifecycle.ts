// Opens, restarts and updates the single run. Every such change goes through this class, which
// records it for autosave and undo. Call its asynchronous methods from a task in the run's queue.

import { tick } from "svelte";
import type { Upload } from "../datasets/import-files";
import { cacheDatasetFiles } from "../datasets/published";
import type { Autosave } from "../persistence/autosave.svelte";
import type { SectionTracker } from "../persistence/section-tracker.svelte";
import { getSettingsAtStep, type Workspace } from "../persistence/workspace";
import { WorkerCrashedError } from "../worker/errors";
import type { FieldValues, GraphSource } from "../worker/types";
import type { ComparisonController } from "./comparison.svelte";
import type { DatasetStore } from "./dataset.svelte";
import type { ErrorStore } from "./errors.svelte";
import type { LoadProgress } from "./load-progress.svelte";
import type { RunController } from "./run.svelte";
import type { SettingsStore } from "./settings.svelte";

/**
 * Up to this node count, a planted graph starts faster than a new worker, so the worker is reused.
 */
const MAX_WORKER_REUSE_NODE_COUNT = 20_000;

export interface OpenOptions {
  /** Whether the source is from the user's files. */
  isUpload?: boolean;
  /** The workspace file from which to resume the run. */
  workspaceFile?: Blob;
  /** A stored workspace, which is opened at its checkpoint. */
  restored?: Workspace;
  /** The names of the edited settings, if an edit opens the graph. */
  cause?: string;
}

interface RunLifecycleDependencies {
  autosave: Autosave;
  comparison: ComparisonController;
  dataset: DatasetStore;
  errors: ErrorStore;
  loadProgress: LoadProgress;
  run: RunController;
  sections: SectionTracker;
  settings: SettingsStore;
}

export class RunLifecycle {
  private isRecovering = false;

  constructor(private readonly stores: RunLifecycleDependencies) {}

  /**
   * Replaces the graph and starts a run on it. On failure or abort, the current run is unchanged.
   */
  async openGraph(
    values: FieldValues,
    source: GraphSource | Upload,
    signal: AbortSignal,
    { isUpload = false, workspaceFile, restored, cause }: OpenOptions = {},
  ): Promise<void> {
    const { autosave, dataset, loadProgress, run, sections, settings } = this.stores;
    const isSmall =
      source.kind === "planted" && Number(values.nodes) <= MAX_WORKER_REUSE_NODE_COUNT;
    const reusesWorker = !dataset.source || (isSmall && dataset.isPlanted);
    const runSettings = settings.pickRunSettings(
      restored
        ? getSettingsAtStep(restored.info.settingsLog, restored.checkpoint?.step ?? 0)
        : values,
    );
    const savedRun = restored?.checkpoint?.data ?? workspaceFile;
    const previous = autosave.getWorkspace();

    const showProgress = (fraction?: number): void =>
      loadProgress.setStage(signal, "Preparing the model…", fraction);
    showProgress();
    await run.openRun(
      source,
      runSettings,
      reusesWorker ? undefined : signal,
      savedRun,
      showProgress,
    );
    const imported = "files" in source ? source : undefined;
    dataset.setSource(source, isUpload ? imported : undefined);
    loadProgress.endLoad(signal);
    settings.commitValues(values);
    if (restored) {
      sections.restoreSections(restored.sections);
      autosave.beginRestore(restored, previous);
    } else {
      autosave.beginRun(runSettings, { previous, cause }, workspaceFile);
    }
    if (savedRun || restored) run.playing = false;

    const files = imported?.files ?? [];
    dataset.publishedName = await run.engine.identifyDataset(files);
    // Cache a dropped copy of a published dataset, for the Paper tab and later visits.
    if (dataset.upload && dataset.publishedName) await cacheDatasetFiles(files);
  }

  /** Plays the run from step 0 under `values`. `cause` names the edited settings. */
  async restartRun(values: FieldValues, cause?: string): Promise<void> {
    const { run, settings } = this.stores;
    const reopenRun = (): Promise<void> =>
      run.updateSettings(settings.pickRunSettings(values), "always");
    await this.updateRun(values, reopenRun, cause);
    run.playing = true;
  }

  /**
   * Calls `applyUpdate` and commits `values`. If the run restarted, its old state is the undo
   * target.
   */
  async updateRun(
    values: FieldValues,
    applyUpdate: () => Promise<void>,
    cause?: string,
  ): Promise<void> {
    const { autosave, run, settings } = this.stores;
    const previous = autosave.getWorkspace();
    await applyUpdate();
    const runSettings = settings.pickRunSettings(values);
    if (run.step === 0) autosave.beginRun(runSettings, { previous, cause });
    else autosave.logSettings(runSettings);
    if (values !== settings.values) settings.commitValues(values);
  }

  /** Calls `resetRuns`, and makes the compared runs that it discards the undo target. */
  async resetComparison(resetRuns: () => Promise<void>): Promise<void> {
    const { autosave, comparison } = this.stores;
    const previous = comparison.step > 0 ? autosave.getWorkspace() : undefined;
    await resetRuns();
    autosave.archiveWorkspace({ previous });
  }

  /**
   * Calls `applyUpdate`. If that restarts the compared runs, their old state is the undo target.
   */
  async updateComparisonWithUndo(applyUpdate: () => Promise<void>, cause?: string): Promise<void> {
    const { autosave, comparison } = this.stores;
    const previous = autosave.getWorkspace();
    await applyUpdate();
    if (!previous?.info.compareStep) return;
    // The Compare tab requests the new runs from an effect, so the check is queued after that.
    await tick();
    comparison.enqueueTask(async () => {
      if (comparison.step === 0) autosave.archiveWorkspace({ previous, cause });
    });
  }

  /** Reports `error`. If the run's own worker crashed, reopens the run in a new one, paused. */
  handleRunError(error: unknown): void {
    const { dataset, errors, run, settings } = this.stores;
    const { source } = dataset;
    errors.reportError(error);
    if (!(error instanceof WorkerCrashedError) || !source || this.isRecovering) return;
    this.isRecovering = true;
    run.enqueueTask(async () => {
      const isAlive = await run.engine.validateSetting("seed", "0").then(Boolean, () => false);
      if (isAlive) return;
      const runSettings = settings.pickRunSettings(settings.values);
      const { signal } = new AbortController();
      await this.updateRun(settings.values, () => run.openRun(source, runSettings, signal));
      run.playing = false;
      errors.message = `${error.message} The run is back at step 0.`;
    });
    // A separate task, so that a crash of the recovery itself does not start another one.
    run.enqueueTask(async () => void (this.isRecovering = false));
  }
}
