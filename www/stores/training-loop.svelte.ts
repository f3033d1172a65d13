// The base of the run controllers. While playing, it requests frames of training steps from a
// worker, and between frames it runs queued tasks, one at a time.

import { RateLimiter } from "./rate-limiter";

/** How long the worker trains for one frame, which bounds the latency of Pause. */
const getFrameMilliseconds = (nodeCount: number): number => Math.min(40 + nodeCount / 100, 70);
/** The delay after a rate-limited frame, applied if the frame took less than this duration. */
const MIN_FRAME_MILLISECONDS = 8;
/** Setting changes within this many steps, as from a dragged slider, share one marker. */
const CHANGE_MERGE_STEP_COUNT = 12;

/** The worker's reply to a request for steps. */
export interface AdvanceResult {
  finished: boolean;
  /** Publishes the reply's snapshot to the views. */
  applyResult: () => void;
}

type Task = () => Promise<void>;

export abstract class TrainingLoop {
  /** The steps after which a setting was changed. */
  changeSteps = $state.raw<number[]>([]);
  playing = $state(false);
  /** Whether the worker is initializing a run, which is slow for a large graph's block model. */
  isStarting = $state(false);
  stepsPerSecond = $state<number>();
  /** Whether a task or a frame is in progress. */
  isBusy = $state(false);
  /** Wraps each reset that Reset or Play causes, so that the owner can save the run first. */
  wrapReset = (resetTraining: () => Promise<void>): Promise<void> => resetTraining();

  private tasks: Task[] = [];
  private readonly rateLimiter = new RateLimiter();
  private timing = { stepCount: 0, milliseconds: 0 };

  constructor(protected readonly onError: (error: unknown) => void) {}

  abstract get step(): number;
  /** The step at which the run ends. */
  abstract get steps(): number;
  abstract get finished(): boolean;
  /** The limit in steps per second. At 0 the run is suspended until the next task has run. */
  abstract get stepRate(): number;
  abstract resetTraining(): Promise<void>;
  protected abstract advanceSteps(
    maxStepCount: number,
    milliseconds: number,
  ): Promise<AdvanceResult>;
  protected abstract get nodeCount(): number;

  get canStep(): boolean {
    return !this.finished;
  }

  /** Runs `task` between frames. Tasks never overlap, so replies arrive in request order. */
  enqueueTask(task: Task): void {
    this.tasks.push(task);
    // Deferred, or an effect that calls `enqueueTask` would depend on all state that `task` reads.
    queueMicrotask(() => void this.drainQueue());
  }

  togglePlaying(): void {
    if (this.playing) this.playing = false;
    else this.startPlayback();
  }

  /** Starts or resumes training. A finished run restarts from step 0. */
  startPlayback(): void {
    this.enqueueTask(async () => {
      if (this.finished) await this.wrapReset(() => this.resetTraining());
      this.playing = true;
    });
  }

  runSingleStep(): void {
    this.playing = false;
    this.enqueueTask(async () => (await this.advanceSteps(1, 0)).applyResult());
  }

  requestReset(): void {
    this.playing = false;
    this.enqueueTask(() => {
      // An earlier task, such as opening a graph, may have started playback since the request.
      this.playing = false;
      return this.wrapReset(() => this.resetTraining());
    });
  }

  /**
   * Call from a task. Trains at full speed until `endStep` or the end of the run, and returns true.
   * `shouldContinue` is called before each frame; if it returns false, so does this function.
   */
  async trainToStep(endStep: number, shouldContinue: () => boolean): Promise<boolean> {
    while (this.step < endStep && !this.finished) {
      if (!shouldContinue()) return false;
      const milliseconds = getFrameMilliseconds(this.nodeCount);
      (await this.advanceSteps(endStep - this.step, milliseconds)).applyResult();
    }
    return true;
  }

  /** Adds `step` to `changeSteps`, which the charts draw as markers. */
  recordChangeStep(step = this.step): void {
    if (step === 0) return;
    const earlierSteps = this.changeSteps.filter((other) => other < step - CHANGE_MERGE_STEP_COUNT);
    this.changeSteps = [...earlierSteps, step];
  }

  protected handleError(error: unknown): void {
    this.onError(error);
  }

  /** Sets `isStarting` until `reply` settles. */
  protected trackStartup<T>(reply: Promise<T>): Promise<T> {
    this.isStarting = true;
    return reply.finally(() => (this.isStarting = false));
  }

  /** Subclasses call this after they publish a snapshot. */
  protected handleSnapshotUpdate(): void {
    if (this.finished) this.playing = false;
    if (this.step > 0) return;
    this.changeSteps = [];
    this.timing = { stepCount: 0, milliseconds: 0 };
    this.stepsPerSecond = undefined;
    this.rateLimiter.pauseRefill();
  }

  private async drainQueue(): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    while (this.tasks.length > 0 || (this.playing && this.stepRate > 0)) {
      const task = this.tasks.shift();
      try {
        await (task ? task() : this.runFrames());
      } catch (error) {
        if (!task) this.playing = false;
        this.handleError(error);
      }
    }
    this.rateLimiter.pauseRefill();
    this.isBusy = false;
  }

  /** Runs one frame or, at full speed, frames until the run pauses or a task is queued. */
  private async runFrames(): Promise<void> {
    let startTime = performance.now();
    const maxStepCount = this.rateLimiter.consumeTokens(this.stepRate, startTime);
    const isFullSpeed = maxStepCount === Infinity;
    const milliseconds = getFrameMilliseconds(this.nodeCount);
    let pendingResult =
      maxStepCount > 0 ? this.advanceSteps(maxStepCount, milliseconds) : undefined;
    do {
      const previousStep = this.step;
      const result = await pendingResult;
      // The next request precedes `applyResult`, so that the worker trains while the page renders.
      const hasNextFrame =
        isFullSpeed && this.playing && this.tasks.length === 0 && !result?.finished;
      pendingResult = hasNextFrame ? this.advanceSteps(maxStepCount, milliseconds) : undefined;
      result?.applyResult();
      // The step rate of a long run exceeds the display's refresh rate, so steps are batched.
      if (!isFullSpeed && performance.now() - startTime < MIN_FRAME_MILLISECONDS) {
        await new Promise((resolve) => setTimeout(resolve, MIN_FRAME_MILLISECONDS));
      }
      const now = performance.now();
      this.timing.stepCount += this.step - previousStep;
      this.timing.milliseconds += now - startTime;
      startTime = now;
      if (result) this.stepsPerSecond = (1000 * this.timing.stepCount) / this.timing.milliseconds;
    } while (pendingResult);
  }
}
