// The interface of a store whose state is saved with the workspace, and erased with it.

import type { GraphSource } from "../worker/types";

/**
 * `State` must be structured-cloneable: no `$state` proxies. ArrayBuffers and Blobs are allowed.
 */
export interface Persistent<State = unknown> {
  /**
   * Runs inside `$derived`, so it must be cheap and must not write state. The section is saved
   * again when anything that it read changes. `undefined` means that there is nothing to save.
   */
  serializeState(): State | undefined;
  /**
   * Called on a reload, on Undo and when a stored workspace is opened, if the section was saved.
   * The dataset and the settings are already set, and no view has reacted to them yet.
   * Asynchronous work belongs in the store's own queue.
   */
  restoreState(state: State): void;
}

/** A store that outlives a graph, and so takes the graph's `source` as a parameter. */
interface PersistentPerSource<State> {
  serializeState(source: GraphSource): State | undefined;
  restoreState(state: State, source: GraphSource): void;
}

export function bindSource<State>(
  store: PersistentPerSource<State>,
  source: GraphSource | undefined,
): Persistent<State> {
  return {
    serializeState: () => source && store.serializeState(source),
    restoreState: (state) => source && store.restoreState(state, source),
  };
}
