// Runs the page's long computations, with progress and cancellation.

import { CancelledError } from "../worker/errors";
import type { JobStatus } from "../worker/job";

/** Bounds how long another request to the same worker waits, and how often progress is updated. */
const SLICE_MILLISECONDS = 100;

export interface JobContext {
  /** Aborts with `CancelledError` when the job is cancelled, replaced or finished. */
  signal: AbortSignal;
  /** Takes a fraction from 0 to 1. Ignored once `signal` has aborted. */
  setProgress: (progress: number) => void;
}

/** Runs one job at a time. Starting a job cancels the previous one. */
export class JobRunner {
  isRunning = $state(false);
  /** The completed fraction of the job, from 0 to 1. */
  progress = $state(0);

  private controller: AbortController | undefined;

  /** `onError` is not called for a job that was cancelled. */
  constructor(private readonly onError: (error: unknown) => void) {}

  /** Resolves when `job` has finished, failed or been cancelled. It never rejects. */
  async runJob(job: (context: JobContext) => Promise<void>): Promise<void> {
    this.cancelJob();
    const { signal } = (this.controller = new AbortController());
    const setProgress = (progress: number): void => {
      if (!signal.aborted) this.progress = progress;
    };
    this.isRunning = true;
    this.progress = 0;
    try {
      await job({ signal, setProgress });
    } catch (error) {
      if (!signal.aborted && !(error instanceof CancelledError)) this.onError(error);
    } finally {
      if (!signal.aborted) this.cancelJob();
    }
  }

  cancelJob(): void {
    this.controller?.abort(new CancelledError());
    this.controller = undefined;
    this.isRunning = false;
  }
}

/**
 * Calls `advanceJob` until a worker's job is complete, and returns its result. `onStatus` receives
 * the progress and any partial result of each slice. Rejects if `signal` aborts.
 */
export async function runJobInTimeSlices<Result>(
  advanceJob: (milliseconds: number) => Promise<JobStatus<Result>>,
  signal: AbortSignal,
  onStatus: (progress: number, result?: Result) => void,
): Promise<Result | undefined> {
  for (;;) {
    const { progress, result } = await advanceJob(SLICE_MILLISECONDS);
    signal.throwIfAborted();
    onStatus(progress, result);
    if (progress >= 1) return result;
  }
}
