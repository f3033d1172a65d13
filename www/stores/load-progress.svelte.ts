// The progress of the graph that is being loaded. A new load aborts the previous one, so a stale
// result can never replace a newer graph.

import { CancelledError } from "../worker/errors";
import type { GraphSummary } from "../worker/types";

/** A model that starts within this time replaces the previous run without an interim summary. */
const SUMMARY_DELAY_MILLISECONDS = 200;

/** A `signal` parameter identifies a load. Calls for any load but the latest have no effect. */
export class LoadProgress {
  /** `progress` is from 0 to 1, or undefined if it is indeterminate. */
  stage = $state.raw<{ text: string; progress?: number }>();
  /** The summary of an imported graph whose model is still initializing. */
  summary = $state.raw<GraphSummary>();

  private controller: AbortController | undefined;

  /** Aborts the previous load, and returns the signal of a new one. */
  beginLoad(): AbortSignal {
    this.cancelLoad();
    this.controller = new AbortController();
    return this.controller.signal;
  }

  setStage(signal: AbortSignal, text: string, progress?: number): void {
    if (this.isCurrent(signal)) this.stage = { text, progress };
  }

  scheduleSummary(signal: AbortSignal, summary: GraphSummary): void {
    setTimeout(() => {
      if (this.isCurrent(signal)) this.summary = summary;
    }, SUMMARY_DELAY_MILLISECONDS);
  }

  endLoad(signal: AbortSignal): void {
    if (this.isCurrent(signal)) this.clearProgress();
  }

  cancelLoad(): void {
    this.controller?.abort(new CancelledError());
    this.clearProgress();
  }

  private isCurrent(signal: AbortSignal): boolean {
    return signal === this.controller?.signal;
  }

  private clearProgress(): void {
    this.stage = this.summary = this.controller = undefined;
  }
}
