// Node classification on a finished run. It is computed only on request.

import { getErrorMessage } from "../worker/errors";
import type { ClassificationResult, FieldValues } from "../worker/types";
import { JobRunner, runJobInTimeSlices } from "./job-runner.svelte";
import type { RunQuery } from "./run.svelte";

export class ClassificationStore {
  result = $state.raw<ClassificationResult>();
  errorMessage = $state<string>();

  private readonly job = new JobRunner((error) => (this.errorMessage = getErrorMessage(error)));
  private isStarted = false;

  /**
   * `queryEngine` rejects with `CancelledError` once the run or the classifier's `settings` change.
   */
  constructor(
    private readonly queryEngine: RunQuery,
    private readonly settings: FieldValues,
  ) {}

  /** The completed fraction of the classification, from 0 to 1. */
  get progress(): number {
    return this.job.progress;
  }

  startClassifier(): void {
    if (this.isStarted) return;
    this.isStarted = true;
    const classification = this.job.runJob(async ({ signal, setProgress }) => {
      await this.queryEngine((engine) => engine.startClassifier(this.settings));
      this.result = await runJobInTimeSlices(
        (milliseconds) => this.queryEngine((engine) => engine.advanceClassifier(milliseconds)),
        signal,
        setProgress,
      );
    });
    // A cancelled job can be started again.
    void classification.then(() => (this.isStarted = !!(this.result ?? this.errorMessage)));
  }
}
