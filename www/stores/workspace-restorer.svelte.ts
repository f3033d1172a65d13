// Reopens a stored workspace: after a reload, on Undo, or from the list of stored workspaces.

import type { Autosave } from "../persistence/autosave.svelte";
import { getSettingsAtStep, type Workspace } from "../persistence/workspace";
import { readWorkspace } from "../persistence/workspace-store";
import { CancelledError, getErrorMessage } from "../worker/errors";
import type { DatasetLoader } from "./dataset-loader";
import type { ErrorStore } from "./errors.svelte";
import type { LinkNavigator } from "./link-navigator";
import type { LoadProgress } from "./load-progress.svelte";
import { getFieldDefaults } from "./page-fields";
import type { RunLifecycle } from "./run-lifecycle";
import type { RunController } from "./run.svelte";
import type { SettingsStore } from "./settings.svelte";
import type { UrlState } from "./url-state";

interface WorkspaceRestorerDependencies {
  autosave: Autosave;
  errors: ErrorStore;
  lifecycle: RunLifecycle;
  linkNavigator: LinkNavigator;
  loader: DatasetLoader;
  loadProgress: LoadProgress;
  run: RunController;
  settings: SettingsStore;
  url: UrlState;
}

export class WorkspaceRestorer {
  /**
   * The workspace that was not reopened because it crashed the tab. `title` is absent for a link.
   */
  crashedWorkspace = $state.raw<{ title?: string; openWorkspace: () => void }>();

  constructor(private readonly stores: WorkspaceRestorerDependencies) {}

  /**
   * Call from the first task in the run's queue. Restores the workspace of this tab's previous
   * page load, or opens the URL's link if that differs.
   */
  async openInitialWorkspace(): Promise<void> {
    const { autosave, linkNavigator, run, settings, url } = this.stores;
    const stored = await autosave.readSessionWorkspace();
    const reloaded = stored && [stored.info.hash, ""].includes(location.hash) ? stored : undefined;
    const entries = url.readEntries();
    const openLink = (): Promise<void> => linkNavigator.openLink(entries, stored?.upload);
    if (!(await autosave.crashDetector.hasCrashed())) {
      await (reloaded ? this.restoreWorkspace(reloaded) : openLink());
    } else if (reloaded) {
      const openReloadedWorkspace = (): void =>
        this.openPausedWorkspace(() => Promise.resolve(reloaded));
      this.crashedWorkspace = {
        title: settings.getGraphTitle(reloaded.info),
        openWorkspace: openReloadedWorkspace,
      };
    } else if (entries.length > 0) {
      this.crashedWorkspace = { openWorkspace: () => run.enqueueTask(openLink) };
    }
  }

  /** Reopens `undoTarget`, paused. The undo can itself be undone. */
  undoReplacement(): void {
    const { undoTarget } = this.stores.autosave;
    if (undoTarget) this.openPausedWorkspace(() => Promise.resolve(undoTarget));
  }

  /** Opens the workspace `id`. The current workspace stays stored, and becomes the undo target. */
  openStoredWorkspace(id: string): void {
    this.openPausedWorkspace(() => readWorkspace(id));
  }

  private openPausedWorkspace(getWorkspace: () => Promise<Workspace | undefined>): void {
    const { errors, loadProgress, run } = this.stores;
    loadProgress.cancelLoad();
    run.enqueueTask(async () => {
      const workspace = await getWorkspace();
      if (!workspace) throw new Error("That work has been erased in another tab.");
      errors.dismissError();
      await this.restoreWorkspace({ ...workspace, info: { ...workspace.info, playing: false } });
    });
  }

  /** A run whose checkpoint cannot be loaded restarts on the same graph, and stays stored. */
  private async restoreWorkspace(workspace: Workspace): Promise<void> {
    const { autosave, errors, lifecycle, loader, run, settings } = this.stores;
    const { info, upload, checkpoint } = workspace;
    const values = { ...getFieldDefaults(settings.requireFields()), ...info.values };
    const source = workspace.source ?? upload;
    const openGraph = (restored?: Workspace): Promise<void> =>
      source
        ? loader.runLoadTask((signal) =>
            lifecycle.openGraph(values, source, signal, { isUpload: !!upload, restored }),
          )
        : loader.openBuiltInGraph(values, { restored });
    try {
      await openGraph(workspace);
    } catch (error) {
      if (!checkpoint || error instanceof CancelledError) throw error;
      await openGraph();
      errors.message = `The kept run could not go on, so it starts again: ${getErrorMessage(error)}.`;
      return;
    }
    const runSettings = settings.pickRunSettings(values);
    try {
      await loader.runLoadTask((signal) => this.replaySteps(workspace, signal));
      await run.updateSettings(runSettings);
    } finally {
      autosave.endRestore(runSettings);
    }
  }

  /** Trains from the checkpoint to the stored step, with each change of settings at its step. */
  private async replaySteps({ info }: Workspace, signal: AbortSignal): Promise<void> {
    const { loadProgress, run, settings } = this.stores;
    const firstStep = run.step;
    const changeSteps = info.settingsLog.map(({ step }) => step).filter((step) => step > firstStep);
    const shouldContinue = (): boolean => {
      const progress = (run.step - firstStep) / (info.step - firstStep);
      loadProgress.setStage(signal, `Catching up to step ${info.step}…`, progress);
      return !signal.aborted;
    };
    for (const endStep of [...changeSteps, info.step]) {
      if (!(await run.trainToStep(endStep, shouldContinue))) return;
      await run.updateSettings(
        settings.pickRunSettings(getSettingsAtStep(info.settingsLog, endStep)),
      );
    }
    run.changeSteps = info.changes;
    run.playing = info.playing && !run.finished;
  }
}
