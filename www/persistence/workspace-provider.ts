// The interface through which `Autosave` reads page state. Persistence does not import the stores.

import type { Upload } from "../datasets/import-files";
import type { EngineClient } from "../worker/pool";
import type { FieldValues, GraphSource } from "../worker/types";
import type { SectionStates } from "./section-tracker.svelte";

/** Everything but `url` is reactive. */
export interface WorkspaceProvider {
  readonly dataset: { readonly source?: GraphSource; readonly upload?: Upload };
  readonly run: {
    readonly step: number;
    readonly playing: boolean;
    readonly changeSteps: number[];
    queryEngine<T>(request: (engine: EngineClient) => Promise<T>): Promise<T>;
  };
  readonly url: { readonly hash: string; readonly isLinkPending: boolean };
  getFieldValues(): FieldValues;
  getSections(): SectionStates;
  /** The step of the compared runs, if the Compare tab is open. */
  getCompareStep(): number | undefined;
  /** Whether any run is taking steps. */
  isTraining(): boolean;
  /** Whether any worker is computing. */
  isBusy(): boolean;
}
