// Trains several runs in lockstep, in a dedicated worker.

import { max, quantile } from "d3-array";
import { WorkerCrashedError } from "../worker/errors";
import { type EngineClient, spawnEngine } from "../worker/pool";
import type {
  ComparisonSnapshot,
  FieldValues,
  Frame,
  GraphSource,
  GraphView,
  PosteriorMetrics,
} from "../worker/types";
import { ComparisonPlayback } from "./comparison-playback.svelte";
import {
  ComparisonRestorer,
  type SettingsLogEntry,
  type StoredComparison,
} from "./comparison-restorer.svelte";
import { getSlowedStepRate, getStepRate } from "./rate-limiter";
import { getExtendedEndStep } from "./run-overrides";
import { type AdvanceResult, TrainingLoop } from "./training-loop.svelte";

/**
 * Compared runs play this many times faster than a single run, as the final state is of interest.
 */
const SPEED_MULTIPLIER = 1.7;

export interface ComparisonRequest {
  source: GraphSource;
  runSettings: FieldValues[];
  /** Whether changed settings restart the runs. Otherwise they apply from the next step. */
  restartsOnChange?: boolean;
  /** If true, Play at the last step retrains. For views that draw the live model, not frames. */
  isPlaybackDisabled?: boolean;
}

/** "suspended" stops the runs while their view is hidden. The others are the values of `pace`. */
export type SpeedMode = "suspended" | "watch" | "full";

/** The state of one comparison that the views render. */
export interface ComparisonState extends ComparisonRequest {
  graph: GraphView;
  snapshot: ComparisonSnapshot;
  /** Indexed by step, then by run. */
  records: PosteriorMetrics[][];
  /**
   * The running maximum of the 95th percentile of the nodes' distance from the origin. Plots scale
   * to it, so that they do not zoom in on a posterior collapse.
   */
  radius: number;
}

function computeRadius({ runs }: Frame): number {
  return max(runs, ({ points }) => quantile(points, 0.95, ([x, y]) => Math.hypot(x, y))) ?? 0;
}

/** All compared runs have the same `steps`. */
const getStepCount = (runSettings: FieldValues[] = []): number => Number(runSettings[0]?.steps);

export class ComparisonController extends TrainingLoop {
  state = $state.raw<ComparisonState>();

  private readonly playback = new ComparisonPlayback(this, {
    getFrame: async (step) => (await this.getEngine()).getFrame(step),
    getStepRate: (step) => this.getPlaybackRate(step),
  });
  private readonly restorer = new ComparisonRestorer();
  private settingsLog = $state.raw<SettingsLogEntry[]>([]);
  private endStep = $state(0);
  private speedMode = $state<SpeedMode>("suspended");
  private isPlaybackDisabled = false;
  private pendingRequest: ComparisonRequest | undefined;
  private engine: EngineClient | undefined;

  get step(): number {
    return this.state?.records.length ?? 0;
  }

  get steps(): number {
    return this.endStep;
  }

  get finished(): boolean {
    return this.state?.snapshot.finished ?? false;
  }

  override get canStep(): boolean {
    return super.canStep || !!this.replayFrame;
  }

  /** The runs do not train while a recorded frame is displayed. */
  get stepRate(): number {
    const { speedMode, state } = this;
    if (speedMode === "suspended" || !state || this.replayFrame) return 0;
    const step = this.countStepsSinceChange(this.step);
    const stepCount = getStepCount(state.runSettings);
    return SPEED_MULTIPLIER * getStepRate(speedMode === "watch", this.nodeCount, step, stepCount);
  }

  /** The displayed frame, while the time slider is before the live step. */
  get replayFrame(): Frame | undefined {
    return this.playback.frame;
  }

  /** The time slider's position. */
  get replayStep(): number {
    return this.playback.step;
  }

  /** While stored runs are being trained again, the step at which they were stored. */
  get restoreTargetStep(): number | undefined {
    return this.restorer.targetStep;
  }

  protected get nodeCount(): number {
    return this.state?.graph.summary.nodes ?? 0;
  }

  setSpeedMode(speedMode: SpeedMode): void {
    this.enqueueTask(async () => void (this.speedMode = speedMode));
  }

  /** Opens, restarts or updates the runs. Of several queued requests, only the last is applied. */
  requestRuns(request: ComparisonRequest): void {
    this.pendingRequest = request;
    this.enqueueRequest(async (engine) => {
      const { pendingRequest } = this;
      this.pendingRequest = undefined;
      if (!pendingRequest) return;
      try {
        await this.applyRequest(engine, pendingRequest);
      } catch (error) {
        // The previous runs must not be displayed as if they had the requested settings.
        this.state = undefined;
        throw error;
      }
    });
  }

  /** Runs `request` between frames. The worker is started on first use. */
  enqueueRequest(request: (engine: EngineClient) => Promise<void>): void {
    this.enqueueTask(async () => request(await this.getEngine()));
  }

  seekToStep(step: number): void {
    this.playback.seekToStep(step);
  }

  override startPlayback(): void {
    if (this.isPlaybackDisabled) super.startPlayback();
    else this.playback.startPlayback();
  }

  override runSingleStep(): void {
    if (this.replayFrame) this.playback.runSingleStep();
    else super.runSingleStep();
  }

  override requestReset(): void {
    this.restorer.abortRestore();
    super.requestReset();
  }

  async resetTraining(): Promise<void> {
    const { state } = this;
    this.restorer.clearState();
    if (state) await this.restartRuns(await this.getEngine(), state);
  }

  /** The state of the runs on `source`, if there are any. */
  serializeState(source: GraphSource): StoredComparison | undefined {
    const pending = this.restorer.getPendingState(source);
    if (pending) return pending;
    if (this.state?.source !== source || this.step === 0) return undefined;
    const { settingsLog, step, changeSteps, playing } = this;
    const { runSettings } = this.state;
    const replayStep = this.replayFrame && this.replayStep;
    return { settingsLog, runSettings, step, changeSteps, playing, replayStep };
  }

  restoreState(stored: StoredComparison, source: GraphSource): void {
    this.restorer.setPendingState(source, stored);
  }

  protected async advanceSteps(maxStepCount: number, milliseconds: number): Promise<AdvanceResult> {
    const runCount = this.state?.runSettings.length;
    const snapshot = runCount
      ? await this.engine?.advanceComparison(runCount, maxStepCount, milliseconds)
      : undefined;
    return {
      finished: !snapshot || snapshot.finished,
      applyResult: () => snapshot && this.applySnapshot(snapshot),
    };
  }

  /** A crash loses the runs, so they are opened again in a new worker, paused at step 0. */
  protected override handleError(error: unknown): void {
    if (error instanceof WorkerCrashedError) {
      const { state } = this;
      this.engine = this.state = undefined;
      this.restorer.clearState();
      if (state) {
        this.requestRuns(state);
        this.enqueueTask(async () => void (this.playing = false));
      }
    }
    super.handleError(error);
  }

  private async getEngine(): Promise<EngineClient> {
    if (!this.engine) {
      const { api } = spawnEngine();
      await api.loadCore();
      this.engine = api;
    }
    return this.engine;
  }

  /**
   * The slow initial rate applies again after each change, since a collapse takes about 12 steps.
   */
  private countStepsSinceChange(step: number): number {
    return step - (this.changeSteps.findLast((changeStep) => changeStep <= step) ?? 0);
  }

  private getPlaybackRate(step: number): number {
    if (this.speedMode === "suspended") return 0;
    const stepCount = getStepCount(this.state?.runSettings);
    return SPEED_MULTIPLIER * getSlowedStepRate(this.countStepsSinceChange(step), stepCount);
  }

  private async applyRequest(engine: EngineClient, request: ComparisonRequest): Promise<void> {
    const { source, runSettings, restartsOnChange, isPlaybackDisabled = false } = request;
    this.isPlaybackDisabled = isPlaybackDisabled;
    const stored = this.restorer.getPendingState(source);
    if (stored) {
      await this.restoreRuns(engine, source, stored);
      // A reset or another stored state aborted the restore, and its task is queued.
      if (this.restorer.hasPending) return;
    }
    const { state } = this;
    if (state?.source !== source) {
      await this.openRuns(engine, source, runSettings);
    } else if (JSON.stringify(runSettings) === JSON.stringify(state.runSettings)) {
      return;
    } else if (restartsOnChange) {
      await this.restartRuns(engine, { ...state, runSettings });
    } else {
      await this.updateRuns(engine, state, runSettings);
    }
    this.playing = !this.finished;
  }

  private async openRuns(
    engine: EngineClient,
    source: GraphSource,
    runSettings: FieldValues[],
  ): Promise<void> {
    const [graph, snapshot] = await this.trackStartup(engine.openComparison(source, runSettings));
    this.setState({ source, runSettings, graph, records: [], radius: 0 }, snapshot);
  }

  private async restartRuns(engine: EngineClient, state: ComparisonState): Promise<void> {
    this.setState(
      state,
      await this.trackStartup(engine.updateComparison(state.runSettings, "always")),
    );
  }

  /** Applies `runSettings` from the next step, and extends the runs if too few steps remain. */
  private async updateRuns(
    engine: EngineClient,
    state: ComparisonState,
    runSettings: FieldValues[],
  ): Promise<void> {
    const { step } = this;
    const stepCount = getStepCount(runSettings);
    const hasNewStepCount = stepCount !== getStepCount(state.runSettings);
    const endStep = hasNewStepCount ? stepCount : getExtendedEndStep(step, this.endStep, stepCount);
    const extended = runSettings.map((settings) => ({ ...settings, steps: String(endStep) }));
    let snapshot = await this.trackStartup(engine.updateComparison(extended, "interactive"));
    // If the change restarted the runs, they need no extension.
    if (snapshot.frame.step === 0)
      snapshot = await engine.updateComparison(runSettings, "ifIncompatible");
    this.endStep = endStep;
    this.settingsLog = [...this.settingsLog, { step, runSettings: extended }];
    this.setState({ ...state, runSettings }, snapshot);
    if (!hasNewStepCount) this.recordChangeStep();
  }

  private async restoreRuns(
    engine: EngineClient,
    source: GraphSource,
    stored: StoredComparison,
  ): Promise<void> {
    this.playing = false;
    try {
      await this.restorer.restorePendingState({
        applySettings: async (runSettings, isFirstEntry) => {
          if (isFirstEntry) await this.openRuns(engine, source, runSettings);
          else this.applySnapshot(await engine.updateComparison(runSettings, "ifIncompatible"));
          this.endStep = getStepCount(runSettings);
        },
        trainToStep: (endStep, shouldContinue) => this.trainToStep(endStep, shouldContinue),
        isSuperseded: () => (this.pendingRequest?.source ?? source) !== source,
        completeRestore: async () => {
          this.settingsLog = stored.settingsLog;
          this.changeSteps = stored.changeSteps;
          await this.playback.loadFrame(stored.replayStep ?? Infinity);
          this.playing = stored.playing && !this.replayFrame && !this.finished;
        },
      });
    } finally {
      if (this.state) this.state = { ...this.state, runSettings: stored.runSettings };
    }
  }

  private applySnapshot(snapshot: ComparisonSnapshot): void {
    if (this.state) this.setState(this.state, snapshot);
  }

  private setState(state: Omit<ComparisonState, "snapshot">, snapshot: ComparisonSnapshot): void {
    const isAtStart = snapshot.frame.step === 0;
    const radius = Math.max(computeRadius(snapshot.frame), isAtStart ? 0 : state.radius);
    const records = isAtStart ? [] : state.records.concat(snapshot.newRecords);
    if (isAtStart) {
      this.endStep = getStepCount(state.runSettings);
      this.settingsLog = [{ step: 0, runSettings: state.runSettings }];
    }
    this.state = { ...state, snapshot, records, radius };
    this.playback.frame = undefined;
    this.handleSnapshotUpdate();
  }
}
