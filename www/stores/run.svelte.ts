// The single run of the main tabs: its worker, its latest snapshot and its step records.

import { proxy } from "comlink";
import type { Persistent } from "../persistence/sections";
import { CancelledError, WorkerCrashedError } from "../worker/errors";
import { type EngineClient, spawnEngine } from "../worker/pool";
import type {
  FieldValues,
  GraphSource,
  GraphView,
  RestartPolicy,
  RunSnapshot,
  StepChoice,
  StepRecord,
} from "../worker/types";
import { getStepRate } from "./rate-limiter";
import { type AdvanceResult, TrainingLoop } from "./training-loop.svelte";

/** Sends `request` to the run's worker between frames. */
export type RunQuery = <T>(request: (engine: EngineClient) => Promise<T>) => Promise<T>;

export class RunController extends TrainingLoop implements Persistent<StepChoice> {
  graph = $state.raw<GraphView>();
  snapshot = $state.raw<RunSnapshot>();
  /** Keeps its identity while the run is unchanged, so that derived results stay valid. */
  records = $state.raw<StepRecord[]>([]);

  private worker = spawnEngine();

  constructor(
    private readonly getFieldValues: () => FieldValues,
    onError: (error: unknown) => void,
  ) {
    super(onError);
  }

  get engine(): EngineClient {
    return this.worker.api;
  }

  get step(): number {
    return this.records.length;
  }

  get steps(): number {
    return Number(this.getFieldValues().steps);
  }

  get finished(): boolean {
    return this.snapshot?.report.finished ?? false;
  }

  get stepRate(): number {
    const { view, pace } = this.getFieldValues();
    // These tabs train their own runs, which should not compete with this one for the CPU.
    if (view === "compare" || view === "lesson" || view === "paper") return 0;
    const isRateLimited = pace === "watch" && view !== "links" && view !== "labels";
    return getStepRate(isRateLimited, this.nodeCount, this.step, this.steps);
  }

  protected get nodeCount(): number {
    return this.graph?.summary.nodes ?? 0;
  }

  /** Runs `request` between frames. Its error goes to the caller, and a crash also to `onError`. */
  queryEngine<T>(request: (engine: EngineClient) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.enqueueTask(() =>
        request(this.engine).then(resolve, (error: unknown) => {
          reject(error);
          if (error instanceof WorkerCrashedError) throw error;
        }),
      );
    });
  }

  /**
   * Returns a `RunQuery` that rejects with `CancelledError` once `records` change or `isValid`
   * fails.
   */
  createSnapshotQuery(isValid = (): boolean => true): RunQuery {
    const { records } = this;
    return (request) =>
      this.queryEngine(async (engine) => {
        if (this.records !== records || !isValid()) throw new CancelledError();
        return request(engine);
      });
  }

  /** Displays the step that validation selected, or the last one, until training continues. */
  selectStep(choice: StepChoice): void {
    this.enqueueTask(async () => this.applySnapshot(await this.engine.selectStep(choice)));
  }

  serializeState(): StepChoice | undefined {
    return this.playing ? undefined : this.snapshot?.stepChoice;
  }

  /**
   * Queues the selection of `choice` after the run's restore task, so it applies at the stored
   * step.
   */
  restoreState(choice: StepChoice): void {
    this.enqueueTask(async () => {
      if (this.playing || this.snapshot?.stepChoice === choice) return;
      this.applySnapshot(await this.engine.selectStep(choice));
    });
  }

  /**
   * Call from a task. Starts a run on `source`, or resumes the run in `workspaceFile`.
   *
   * With a `signal` it uses a new worker, whose cancellation, error or crash leaves the current run
   * intact. On success the old worker is terminated, which releases its Wasm memory.
   */
  async openRun(
    source: GraphSource,
    settings: FieldValues,
    signal?: AbortSignal,
    workspaceFile?: Blob,
    onProgress?: (fraction: number) => void,
  ): Promise<void> {
    signal?.throwIfAborted();
    const previousWorker = this.worker;
    const worker = signal ? spawnEngine() : previousWorker;
    signal?.addEventListener("abort", worker.terminate);
    let graph, snapshot;
    try {
      await worker.api.loadCore();
      const reply = worker.api.openRun(
        source,
        settings,
        workspaceFile,
        onProgress && proxy(onProgress),
      );
      [graph, snapshot] = await this.trackStartup(reply);
      this.worker = worker;
    } finally {
      signal?.removeEventListener("abort", worker.terminate);
      if (signal) (this.worker === worker ? previousWorker : worker).terminate();
    }
    this.graph = graph;
    this.records = [];
    this.changeSteps = [];
    for (const step of snapshot.report.changes) this.recordChangeStep(step);
    this.playing = true;
    this.applySnapshot(snapshot);
  }

  /** Call from a task. The core decides from `policy` whether the run restarts. */
  async updateSettings(
    settings: FieldValues,
    policy: RestartPolicy = "ifIncompatible",
  ): Promise<void> {
    this.applySnapshot(await this.trackStartup(this.engine.updateRunSettings(settings, policy)));
  }

  /** Call from a task. Resets the run to step 0. */
  async resetTraining(): Promise<void> {
    this.applySnapshot(await this.trackStartup(this.engine.resetRun()));
  }

  protected async advanceSteps(maxStepCount: number, milliseconds: number): Promise<AdvanceResult> {
    const snapshot = await this.engine.advanceRun(maxStepCount, milliseconds);
    return { finished: snapshot.report.finished, applyResult: () => this.applySnapshot(snapshot) };
  }

  private applySnapshot(snapshot: RunSnapshot): void {
    const { report, newRecords } = snapshot;
    if (report.current.step === 0) this.records = [];
    else if (newRecords.length > 0) this.records = this.records.concat(newRecords);
    this.snapshot = snapshot;
    this.handleSnapshotUpdate();
  }
}
