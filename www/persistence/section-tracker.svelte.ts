// Observes the persistent stores, and serializes and restores their state for a stored workspace.

import type { Persistent } from "./sections";

/** Maps each section name to its serialized state. */
export type SectionStates = Record<string, unknown>;

/** Returns a reactive getter whose value keeps its identity until a dependency changes. */
function memoizeGetter<T>(computeValue: () => T): () => T {
  const value = $derived.by(computeValue);
  return () => value;
}

export class SectionTracker {
  /** Each state keeps its identity until its store changes, and is written only then. */
  readonly current: SectionStates;

  /** `storeGetters` maps each section's name to a reactive getter of its store. */
  constructor(
    private readonly storeGetters: Record<string, () => Persistent>,
    private readonly onError: (error: unknown) => void,
  ) {
    const stateGetters = Object.entries(storeGetters).map(
      ([name, getStore]) => [name, memoizeGetter(() => getStore().serializeState())] as const,
    );
    this.current = $derived(
      Object.fromEntries(stateGetters.map(([name, getState]) => [name, getState()])),
    );
  }

  /** A section that fails to restore is reported, and does not affect the others. */
  restoreSections(states: SectionStates): void {
    for (const [name, getStore] of Object.entries(this.storeGetters)) {
      const state = states[name];
      if (state === undefined) continue;
      try {
        getStore().restoreState(state);
      } catch (error) {
        this.onError(error);
      }
    }
  }
}
