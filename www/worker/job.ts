// The time-slice protocol of long computations. A worker advances a job only on request, for a
// bounded time, so the page can report progress, interleave other requests, or stop the job.

/** The interface that the Wasm binding implements for every job. */
export interface CoreJob<Result> {
  /** Returns whether steps remain. */
  step(): boolean;
  /** Returns the completed fraction, from 0 to 1. */
  progress(): number;
  /** Consumes the job. */
  finish(): Result;
  free(): void;
}

export interface JobStatus<Result> {
  /** The completed fraction, from 0 to 1. The job is complete at 1. */
  progress: number;
  /** The final result at `progress` 1. Before that, a partial result if the job has one. */
  result?: Result;
}

/** Takes at least one step, and continues until `job` is complete or `milliseconds` have passed. */
export function runSteps(job: { step: () => boolean }, milliseconds: number): void {
  const deadline = performance.now() + milliseconds;
  while (job.step() && performance.now() < deadline);
}

/** Owns at most one job of a type inside a worker, and frees the job that it replaces. */
export class JobSlot<Result> {
  private job: CoreJob<Result> | undefined;

  /**
   * Frees the previous job before calling `createJob`, so that both are never allocated at once.
   */
  startJob(createJob: () => CoreJob<Result>): void {
    this.clearJob();
    this.job = createJob();
  }

  clearJob(): void {
    this.job?.free();
    this.job = undefined;
  }

  advanceJob(milliseconds: number): JobStatus<Result> {
    const { job } = this;
    if (!job) throw new Error("The worker has no started job to advance.");
    if (job.progress() < 1) runSteps(job, milliseconds);
    const progress = job.progress();
    if (progress < 1) return { progress };
    this.job = undefined;
    return { progress: 1, result: job.finish() };
  }
}
