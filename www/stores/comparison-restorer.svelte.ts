// Restores stored compared runs by training them again, with each change at its original step.

import type { FieldValues, GraphSource } from "../worker/types";

/** The settings that the worker received after `step` steps. */
export interface SettingsLogEntry {
  step: number;
  runSettings: FieldValues[];
}

/**
 * Runs are deterministic, so `settingsLog` and `step` reproduce their weights and frames.
 * The field names are a storage format.
 */
export interface StoredComparison {
  settingsLog: SettingsLogEntry[];
  /** The settings as requested. The entries of `settingsLog` may have an extended `steps`. */
  runSettings: FieldValues[];
  step: number;
  changeSteps: number[];
  playing: boolean;
  replayStep?: number;
}

/** The operations on the runs that a restore needs. */
export interface RestoreTarget {
  /** Opens new runs if `isFirstEntry`, and otherwise updates the open ones. */
  applySettings: (runSettings: FieldValues[], isFirstEntry: boolean) => Promise<void>;
  /** Trains to `endStep`. Resolves to false if `shouldContinue` returned false before that step. */
  trainToStep: (endStep: number, shouldContinue: () => boolean) => Promise<boolean>;
  /** Whether runs on another graph have been requested meanwhile. */
  isSuperseded: () => boolean;
  /** Called once the runs are at the stored step. */
  completeRestore: () => Promise<void>;
}

export class ComparisonRestorer {
  /** The stored step, while the runs are being trained towards it. */
  targetStep = $state<number>();

  /** Stored runs are restored only once their graph is requested. */
  private pending = $state.raw<{ source: GraphSource; stored: StoredComparison }>();
  private isResetQueued = false;

  get hasPending(): boolean {
    return !!this.pending;
  }

  getPendingState(source: GraphSource): StoredComparison | undefined {
    return this.pending?.source === source ? this.pending.stored : undefined;
  }

  /** Schedules the restore of `stored` on `source`, and aborts any other restore. */
  setPendingState(source: GraphSource, stored: StoredComparison): void {
    this.pending = { source, stored };
  }

  /**
   * Aborts a restore, but retains its state until `clearState`, since it becomes the undo target.
   */
  abortRestore(): void {
    this.isResetQueued = true;
  }

  clearState(): void {
    this.pending = undefined;
    this.isResetQueued = false;
  }

  async restorePendingState(target: RestoreTarget): Promise<void> {
    const { pending } = this;
    if (!pending) return;
    const { settingsLog, step } = pending.stored;
    const isCurrent = (): boolean => this.pending === pending && !this.isResetQueued;
    const shouldContinue = (): boolean => isCurrent() && !target.isSuperseded();
    this.targetStep = step;
    try {
      for (const [index, { runSettings }] of settingsLog.entries()) {
        await target.applySettings(runSettings, index === 0);
        const endStep = settingsLog[index + 1]?.step ?? step;
        if (!(await target.trainToStep(endStep, shouldContinue))) return;
      }
      await target.completeRestore();
    } finally {
      this.targetStep = undefined;
      if (isCurrent()) this.pending = undefined;
    }
  }
}
