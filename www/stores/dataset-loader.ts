// Loads a graph from the user's files, a download or a generator, and opens it via `RunLifecycle`.

import { loadBuiltInGraph } from "../datasets/built-in";
import type { FileProvider } from "../datasets/file-sources";
import { readGraphFiles, type Upload } from "../datasets/import-files";
import { downloadDataset } from "../datasets/published";
import type { FieldValues, ImportOptions } from "../worker/types";
import type { ErrorStore } from "./errors.svelte";
import type { LoadProgress } from "./load-progress.svelte";
import { pickFieldValues } from "./page-fields";
import type { OpenOptions, RunLifecycle } from "./run-lifecycle";
import type { RunController } from "./run.svelte";
import type { SettingsStore } from "./settings.svelte";

interface DatasetLoaderDependencies {
  errors: ErrorStore;
  lifecycle: RunLifecycle;
  loadProgress: LoadProgress;
  run: RunController;
  settings: SettingsStore;
}

export class DatasetLoader {
  /** Whether the page's first graph is open and, if it was restored, at its stored step. */
  isStartupComplete = false;

  constructor(private readonly stores: DatasetLoaderDependencies) {}

  /** Calls `importFiles`, and reports its error in the page's alert. */
  openFiles(provideFiles: FileProvider, options?: ImportOptions): void {
    this.importFiles(provideFiles, options).catch(this.stores.errors.reportError);
  }

  /**
   * Resolves once the graph is open, and rejects with `CancelledError` if the import is aborted.
   * The current run continues while the files are read, and is retained if they are rejected.
   */
  async importFiles(provideFiles: FileProvider, options?: ImportOptions): Promise<void> {
    const { errors, lifecycle, loadProgress, run, settings } = this.stores;
    const signal = loadProgress.beginLoad();
    const setProgress = (progress?: number): void =>
      loadProgress.setStage(signal, "Reading…", progress);
    try {
      setProgress();
      const upload = await readGraphFiles(await provideFiles(signal), options, signal, setProgress);
      loadProgress.scheduleSummary(signal, upload.summary);
      await run.queryEngine(async () => {
        const values = { ...settings.values, ...Object.fromEntries(upload.settings ?? []) };
        const workspaceFile = upload.settings && upload.files[0];
        await lifecycle.openGraph(values, upload, signal, { isUpload: true, workspaceFile });
        errors.dismissError();
      });
    } catch (error) {
      signal.throwIfAborted();
      throw error;
    } finally {
      loadProgress.endLoad(signal);
    }
  }

  /**
   * Loads the published dataset `name` without opening it. Undefined if there is no such dataset.
   */
  async fetchDataset(name: string): Promise<Upload | undefined> {
    const { errors, loadProgress, settings } = this.stores;
    errors.dismissError();
    const signal = loadProgress.beginLoad();
    try {
      return await this.loadPublishedDataset(name, settings.values, signal);
    } finally {
      loadProgress.endLoad(signal);
    }
  }

  /** Call from a task in the run's queue. Opens the built-in graph that `values.graph` names. */
  openBuiltInGraph(values: FieldValues, options?: OpenOptions): Promise<void> {
    const { lifecycle, settings } = this.stores;
    const graphValues = pickFieldValues(settings.listGraphFields(), values);
    return this.runLoadTask(async (signal) => {
      const source =
        (await this.loadPublishedDataset(values.graph, values, signal)) ??
        (await loadBuiltInGraph(graphValues));
      await lifecycle.openGraph(values, source, signal, options);
    });
  }

  /** Runs `loadDataset` with a progress indicator and a Cancel button, which aborts its signal. */
  async runLoadTask(loadDataset: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const { loadProgress } = this.stores;
    // Startup must not abort the import of files that were dropped while the page was loading.
    const isImportPending = !this.isStartupComplete && loadProgress.stage;
    const signal = isImportPending ? new AbortController().signal : loadProgress.beginLoad();
    await loadDataset(signal).finally(() => loadProgress.endLoad(signal));
  }

  private async loadPublishedDataset(
    name: string | undefined,
    values: FieldValues,
    signal: AbortSignal,
  ): Promise<Upload | undefined> {
    const { loadProgress, run, settings } = this.stores;
    const { datasets, data_url: dataUrl } = settings.requireFields();
    const dataset = datasets.find((candidate) => candidate.name === name);
    if (!dataset) return undefined;
    const setProgress = (progress: number, retryReason?: string): void => {
      const retryNote = retryReason ? ` Waiting to retry (${retryReason}).` : "";
      loadProgress.setStage(signal, `Downloading ${dataset.label}…${retryNote}`, progress);
    };
    const baseUrl = values.data ?? dataUrl;
    const files = await downloadDataset(run.engine, dataset, baseUrl, signal, setProgress);
    return readGraphFiles(files, undefined, signal);
  }
}
