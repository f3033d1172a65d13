// Stores this tab's workspace as it changes. An action that replaces the graph or restarts the run
// leaves the previous workspace stored under its id, and continues under a new one.

import { untrack } from "svelte";
import { getErrorMessage } from "../worker/errors";
import type { FieldValues } from "../worker/types";
import { CrashDetector } from "./crash-detector";
import { getFilesDigest } from "./files-digest";
import {
  addEraseListener,
  broadcastEraseMessage,
  acquireWorkspaceId,
  releaseWorkspaceId,
} from "./open-tabs";
import { getGroupKey } from "./retention";
import {
  getSessionItem,
  getSessionWorkspaceId,
  setSessionItem,
  setSessionWorkspaceId,
} from "./tab-session";
import { Throttle } from "./throttle";
import {
  appendSettings,
  type Checkpoint,
  createId,
  type SettingsChange,
  type Workspace,
} from "./workspace";
import { WorkspaceHistory } from "./workspace-history.svelte";
import type { WorkspaceProvider } from "./workspace-provider";
import { isQuotaError, readWorkspace, writeWorkspace } from "./workspace-store";

/** While a run is training, checkpoints take at most 1 / 20 of the time. */
const CHECKPOINT_COST_FACTOR = 20;
const MIN_CHECKPOINT_INTERVAL_MILLISECONDS = 3000;
const TRAINING_WRITE_INTERVAL_MILLISECONDS = 500;
/** Restarts with the same `cause` within this interval (a dragged slider) are one undo step. */
const COALESCE_MILLISECONDS = 1500;

export interface WorkspaceReplacement {
  /** The workspace before the action. Absent for the first graph of a page. */
  previous?: Workspace;
  /** The names of the edited settings, if an edit caused the replacement. */
  cause?: string;
}

function formatStorageError(error: unknown): string {
  if (isQuotaError(error)) return "Its storage is full.";
  // Chromium's UnknownError for blocked storage is recognizable only by its message.
  const isBlocked =
    !("indexedDB" in globalThis) ||
    (error instanceof Error && /SecurityError|denied/.test(`${error.name} ${error.message}`));
  return isBlocked ? "It allows this page no storage." : getErrorMessage(error);
}

export class Autosave {
  /** "erased" lasts from `eraseGraph` until `resumeAutosave`, or until another graph is opened. */
  status = $state<"pending" | "saved" | "erased" | "failed">("pending");
  errorMessage = $state<string>();
  /** The workspace that the last destructive action replaced. Undo reads it from memory only. */
  undoTarget = $state.raw<Workspace>();
  readonly history: WorkspaceHistory = new WorkspaceHistory(() => this.id);
  readonly crashDetector = new CrashDetector();

  private id = $state(createId());
  private checkpoint: Checkpoint | undefined;
  /** The step of the last checkpoint attempt. An attempt fails if the run is too large to save. */
  private checkpointStep = 0;
  private settingsLog: SettingsChange[] = [];
  /** The workspace whose steps are being replayed. Its step is stored, not the run's. */
  private restoring: Workspace | undefined;
  /** The id of the previous page's workspace, if no other tab can be writing to it. */
  private reusableId: string | undefined;
  /** The id of the record that this workspace is a copy of, until the copy is stored. */
  private copiedId: string | undefined;
  private lastReplacement = { cause: "", time: 0 };
  /** The first file, or the source, of each graph that must not be stored again. */
  private readonly erasedGraphs = new WeakSet<object>();
  private queue = Promise.resolve();

  private readonly writeThrottle = new Throttle(
    () => this.enqueueTask(() => this.writeCurrentWorkspace()),
    () => (this.provider.isTraining() ? TRAINING_WRITE_INTERVAL_MILLISECONDS : 0),
  );
  private readonly checkpointThrottle = new Throttle(
    () => this.saveCheckpoint(),
    (cost) =>
      this.provider.isTraining()
        ? Math.max(CHECKPOINT_COST_FACTOR * cost, MIN_CHECKPOINT_INTERVAL_MILLISECONDS)
        : cost,
  );

  constructor(private readonly provider: WorkspaceProvider) {
    acquireWorkspaceId(this.id);
    addEraseListener((groupKey) => void this.enqueueTask(() => this.eraseGroup(groupKey)));
    addEventListener("pagehide", () => this.writeProgress());
    // A mobile browser may discard a hidden tab without firing `pagehide`.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) return;
      this.writeProgress();
      void this.enqueueTask(() => this.writeCurrentWorkspace());
    });
  }

  /** The workspace that this tab had before it was reloaded. */
  async readSessionWorkspace(): Promise<Workspace | undefined> {
    this.history.refreshWorkspaces();
    const id = getSessionWorkspaceId();
    const progress = getSessionItem("progress");
    const stored = id
      ? await readWorkspace(id).catch((error: unknown) => this.recordFailure(error))
      : undefined;
    if (!stored) return undefined;
    if (this.crashDetector.wasUnloadedCleanly && !stored.isLegacy) this.reusableId = id;
    const isNewer = progress && progress.id === id && progress.time >= stored.info.time;
    return isNewer ? { ...stored, info: progress } : stored;
  }

  /** Creates the effects that trigger saving. Call during the root component's initialization. */
  registerEffects(): void {
    const { provider } = this;
    const { dataset, run } = provider;
    const isBusy = $derived(provider.isBusy());
    $effect(() => this.crashDetector.setBusyFlag(isBusy));
    const isTraining = $derived(provider.isTraining());
    $effect(() => {
      void [dataset.source, provider.getFieldValues(), provider.getSections()];
      void [run.playing, run.step, isTraining];
      untrack(() => this.writeThrottle.requestRun());
    });
    $effect(() => {
      void [run.step, isTraining];
      untrack(() => this.checkpointThrottle.requestRun());
    });
  }

  /** The current state, without waiting for any worker. Undefined until a graph is open. */
  getWorkspace(): Workspace | undefined {
    const { provider, id, checkpoint, settingsLog } = this;
    const { source, upload } = provider.dataset;
    if (!source) return undefined;
    const values = provider.getFieldValues();
    const { step, playing } = this.restoring?.info ?? provider.run;
    const changes = this.restoring?.info.changes ?? provider.run.changeSteps;
    const title = upload?.files.map(({ name }) => name).join(", ") ?? values.graph ?? "";
    return {
      info: {
        id,
        title,
        isOwn: !!upload,
        time: Date.now(),
        step,
        compareStep: provider.getCompareStep(),
        hash: provider.url.hash,
        values,
        playing,
        settingsLog,
        changes,
      },
      upload,
      checkpoint,
      sections: provider.getSections(),
      source,
    };
  }

  /** Records that a run has started, at step 0 or from the workspace file `data`. */
  beginRun(settings: FieldValues, replacement: WorkspaceReplacement, data?: Blob): void {
    const { step } = this.provider.run;
    const { previous } = replacement;
    const isEmpty = previous?.source === this.provider.dataset.source && previous?.info.step === 0;
    if (!isEmpty) this.archiveWorkspace(replacement);
    this.setCheckpoint(data && { step, data });
    this.restoring = undefined;
    this.settingsLog = [{ step, settings }];
    this.writeThrottle.requestRun();
  }

  /** Records that the run continues under `settings`. */
  logSettings(settings: FieldValues): void {
    this.settingsLog = appendSettings(this.settingsLog, this.provider.run.step, settings);
  }

  /** Continues `workspace` under its own id after a plain reload, and else as a copy. */
  beginRestore(workspace: Workspace, previous?: Workspace): void {
    const { id, settingsLog } = workspace.info;
    if (previous) this.setUndoTarget(previous);
    if (!previous && id === this.reusableId) this.setId(id);
    else this.copiedId = id;
    this.setCheckpoint(workspace.checkpoint);
    this.restoring = workspace;
    this.settingsLog = settingsLog;
  }

  /** If the replay was cancelled, the changes after the current step are dropped from the log. */
  endRestore(settings: FieldValues): void {
    const { step } = this.provider.run;
    this.settingsLog = this.settingsLog.filter((entry) => entry.step <= step);
    this.restoring = undefined;
    this.logSettings(settings);
    this.writeThrottle.requestRun();
    this.checkpointThrottle.requestRun();
  }

  /** Makes `previous` the undo target, unless the same action has already done so. */
  archiveWorkspace({ previous, cause = "" }: WorkspaceReplacement): void {
    if (previous?.info.id !== this.id) return;
    const last = this.lastReplacement;
    const isRepeat =
      !!cause && cause === last.cause && previous.info.time - last.time < COALESCE_MILLISECONDS;
    if (!isRepeat) this.setUndoTarget(previous);
    this.lastReplacement = { cause, time: Date.now() };
  }

  /** Erases a graph, its files and all runs on it, in every tab. The default is the open graph. */
  eraseGraph(groupKey?: string): void {
    const workspace = this.getWorkspace();
    if (!groupKey && workspace) this.markGraphErased(workspace);
    void this.enqueueTask(async () => {
      const key = groupKey ?? (workspace && (await getWorkspaceGroupKey(workspace)));
      if (!key) return;
      broadcastEraseMessage(key);
      await this.eraseGroup(key);
    });
  }

  /** Stores the open graph and run again, after `eraseGraph`. */
  resumeAutosave(): void {
    const workspace = this.getWorkspace();
    if (workspace) this.erasedGraphs.delete(getGraphIdentityKey(workspace));
    this.writeThrottle.requestRun();
    this.checkpointThrottle.requestRun();
  }

  private isGraphErased(workspace: Workspace): boolean {
    return this.erasedGraphs.has(getGraphIdentityKey(workspace));
  }

  private markGraphErased(workspace: Workspace): void {
    this.erasedGraphs.add(getGraphIdentityKey(workspace));
  }

  private async eraseGroup(groupKey: string): Promise<void> {
    const current = this.getWorkspace();
    const { undoTarget } = this;
    const isUndoTarget = undoTarget && (await getWorkspaceGroupKey(undoTarget)) === groupKey;
    if (isUndoTarget && this.undoTarget === undoTarget) this.undoTarget = undefined;
    const isCurrent = current && (await getWorkspaceGroupKey(current)) === groupKey;
    if (isCurrent) this.markGraphErased(current);
    await this.history.deleteGroup(groupKey);
    if (!isCurrent) return;
    this.status = "pending";
    await this.writeCurrentWorkspace();
  }

  private setId(id: string): void {
    releaseWorkspaceId(this.id);
    acquireWorkspaceId(id);
    this.id = id;
  }

  private setCheckpoint(checkpoint: Checkpoint | undefined): void {
    this.checkpoint = checkpoint;
    this.checkpointStep = checkpoint?.step ?? 0;
    this.checkpointThrottle.resetInterval();
  }

  private setUndoTarget(previous: Workspace): void {
    const { copiedId } = this;
    this.undoTarget = previous;
    this.copiedId = undefined;
    this.lastReplacement = { cause: "", time: 0 };
    this.setId(createId());
    if (previous.source !== this.provider.dataset.source) this.status = "pending";
    void this.enqueueTask(async () => {
      if (this.isGraphErased(previous)) return;
      await writeWorkspace(previous);
      if (copiedId) this.history.markWorkspaceSuperseded(copiedId);
      else this.history.refreshWorkspaces();
    });
    this.writeThrottle.requestRun();
  }

  private enqueueTask(task: () => Promise<void>): Promise<void> {
    return (this.queue = this.queue
      .then(task)
      .catch((error: unknown) => this.recordFailure(error)));
  }

  private recordFailure(error: unknown): undefined {
    this.status = "failed";
    this.errorMessage = formatStorageError(error);
  }

  private writeProgress(): void {
    const workspace = this.getWorkspace();
    if (!workspace || this.isGraphErased(workspace)) return;
    // The next page compares its URL with `hash`. A link that is still pending must not match.
    const hash = this.provider.url.isLinkPending ? "" : location.hash;
    setSessionItem("progress", { ...workspace.info, hash });
  }

  private async writeCurrentWorkspace(): Promise<void> {
    const workspace = this.getWorkspace();
    if (!workspace) return;
    if (this.isGraphErased(workspace)) {
      setSessionWorkspaceId(undefined);
      setSessionItem("progress", undefined);
      // Any other status means that `eraseGroup` is still queued.
      if (this.status === "pending") this.status = "erased";
      return;
    }
    await writeWorkspace(workspace);
    if (workspace.info.id !== this.id) return;
    setSessionWorkspaceId(this.id);
    this.status = "saved";
    if (this.copiedId) this.history.markWorkspaceSuperseded(this.copiedId);
    this.copiedId = undefined;
  }

  /** Saves a checkpoint if due. Returns the milliseconds taken, excluding the run's queue delay. */
  private async saveCheckpoint(): Promise<number> {
    const { run } = this.provider;
    const workspace = this.getWorkspace();
    const isCheckpointDue = (): boolean => !this.restoring && run.step !== this.checkpointStep;
    if (!workspace || !isCheckpointDue() || this.isGraphErased(workspace)) return 0;
    const startTime = await run.queryEngine(async (engine) => {
      const time = performance.now();
      const { step } = run;
      if (!isCheckpointDue()) return time;
      this.checkpointStep = step;
      // The core rejects a run that is too large to save. Such a run is restored by replay.
      const data = await engine.saveWorkspace(false).catch(() => undefined);
      if (data) this.checkpoint = { step, data };
      return time;
    });
    await this.enqueueTask(() => this.writeCurrentWorkspace());
    return performance.now() - startTime;
  }
}

/** Returns an object that identifies the graph even if a role change creates a new `Upload`. */
function getGraphIdentityKey(workspace: Workspace): object {
  return workspace.upload?.files[0] ?? workspace.source ?? workspace;
}

async function getWorkspaceGroupKey({ info, upload }: Workspace): Promise<string> {
  return getGroupKey({ ...info, filesKey: upload && (await getFilesDigest(upload.files)) });
}
