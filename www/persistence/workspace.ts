// A workspace as the browser stores it. Training is deterministic, so a run is stored as a recent
// checkpoint, the log of its settings and its step, from which the later steps are replayed.

import type { Upload } from "../datasets/import-files";
import type { GraphSource, FieldValues } from "../worker/types";
import type { SectionStates } from "./section-tracker.svelte";

/** The first entry of a log has all run settings, and each later one those changed after `step`. */
export interface SettingsChange {
  step: number;
  settings: FieldValues;
}

/** Workspace metadata, small enough to write on every change. Field names are a storage format. */
export interface WorkspaceMetadata {
  id: string;
  title: string;
  /** Whether the graph is from the user's files. */
  isOwn: boolean;
  time: number;
  step: number;
  /** The step of Compare's runs, if that tab is open. */
  compareStep?: number;
  hash: string;
  values: FieldValues;
  playing: boolean;
  settingsLog: SettingsChange[];
  /** The steps after which a setting was changed, which the charts mark. */
  changes: number[];
}

export interface Checkpoint {
  step: number;
  /** A workspace file, with or without its graph. */
  data: Blob;
}

export interface Workspace {
  info: WorkspaceMetadata;
  upload?: Upload;
  checkpoint?: Checkpoint;
  sections: SectionStates;
  /**
   * The graph source that the run was opened from, which is not persisted. Undo reuses `source`
   * instead of downloading the graph again, so results computed on that graph stay valid.
   */
  source?: GraphSource;
}

/** Returns a random id. Avoids `crypto.randomUUID`, which requires a secure context. */
export const createId = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** The settings with which the step after `step` was taken. */
export function getSettingsAtStep(log: SettingsChange[], step: number): FieldValues {
  const entries = log.filter((entry, index) => index === 0 || entry.step <= step);
  return Object.assign({}, ...entries.map(({ settings }) => settings)) as FieldValues;
}

/** Appends the changes in `settings` to a copy of `log`. Returns `log` itself if there are none. */
export function appendSettings(
  log: SettingsChange[],
  step: number,
  settings: FieldValues,
): SettingsChange[] {
  const previous = getSettingsAtStep(log, step);
  const changed = Object.entries(settings).filter(([name, text]) => previous[name] !== text);
  return changed.length > 0 ? [...log, { step, settings: Object.fromEntries(changed) }] : log;
}
