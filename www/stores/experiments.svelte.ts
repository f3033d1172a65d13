// Runs the trials of the paper's tables and figures in a dedicated worker, and stores their results.

import { max, rollups } from "d3-array";
import { CORE_VERSION } from "virtual:core-version";
import { withEngine } from "../worker/pool";
import type { GraphSource, TrialConfig, TrialResult } from "../worker/types";
import { JobRunner, runJobInTimeSlices } from "./job-runner.svelte";

const STORAGE_KEY = "npivgae-reproduction-1";
/** The dataset name of the user's graph, whose results are stored with its workspace. */
export const USER_DATASET_NAME = "Your graph";

/** `coreVersion` and `time` are absent from results stored before versions were recorded. */
export interface StoredTrialResult extends TrialResult {
  coreVersion?: string;
  /** When the trial ended, in milliseconds since the epoch. */
  time?: number;
}

interface ActiveTrial {
  experimentName: string;
  /** Undefined until the first trial has started. */
  config?: TrialConfig;
  /** The progress of the trial `config`, from 0 to 1. */
  progress: number;
}

const getCoreVersion = ({ coreVersion }: StoredTrialResult): string => coreVersion ?? "unknown";

/** Returns an empty list if `localStorage` is blocked or its item is not a JSON array. */
function readStoredResults(): StoredTrialResult[] {
  try {
    return [...(JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]") as StoredTrialResult[])];
  } catch {
    return [];
  }
}

export class ExperimentStore {
  private lastTrial = $state.raw<Omit<ActiveTrial, "progress">>();
  /** The results on published and generated graphs, which are also stored in `localStorage`. */
  private sharedResults = $state.raw(readStoredResults());
  private userGraph = $state.raw<{ source?: GraphSource; results: StoredTrialResult[] }>({
    results: [],
  });
  private readonly job: JobRunner;

  constructor(private readonly onError: (error: unknown) => void) {
    this.job = new JobRunner(onError);
  }

  /** Undefined while no experiment is running. */
  get activeTrial(): ActiveTrial | undefined {
    const { lastTrial, job } = this;
    return lastTrial && job.isRunning ? { ...lastTrial, progress: job.progress } : undefined;
  }

  /** Returns only the results that `coreVersion` computed, so that a table never mixes versions. */
  getResults(upload: GraphSource | undefined, coreVersion: string): TrialResult[] {
    return this.getAllResults(upload).filter((result) => getCoreVersion(result) === coreVersion);
  }

  /**
   * The other core versions that have results, each with its latest result's time, newest first.
   */
  listOutdatedVersions(upload: GraphSource | undefined): [coreVersion: string, time?: number][] {
    const getLatestTimestamp = (results: StoredTrialResult[]): number | undefined =>
      max(results, ({ time }) => time);
    return rollups(this.getAllResults(upload), getLatestTimestamp, getCoreVersion)
      .filter(([coreVersion]) => coreVersion !== CORE_VERSION)
      .sort(([, a = 0], [, b = 0]) => b - a);
  }

  getAllResults(upload: GraphSource | undefined): StoredTrialResult[] {
    const { sharedResults, userGraph } = this;
    return userGraph.source === upload ? [...sharedResults, ...userGraph.results] : sharedResults;
  }

  /** The results on the user's graph `source`. All others are in `localStorage`. */
  serializeState(source: GraphSource): StoredTrialResult[] | undefined {
    const { userGraph } = this;
    const hasResults = userGraph.source === source && userGraph.results.length > 0;
    return hasResults ? userGraph.results : undefined;
  }

  restoreState(results: StoredTrialResult[], source: GraphSource): void {
    // After an undo on the same graph, the results in memory are newer than the stored ones.
    if (this.userGraph.source === source) return;
    // A trial on the previous graph would replace `userGraph` when it ends.
    if (this.activeTrial?.config?.set === USER_DATASET_NAME) this.stopExperiment();
    this.userGraph = { source, results };
  }

  /** Runs `configs` in order. `loadSource` resolves to undefined for a generated graph. */
  startExperiment(
    experimentName: string,
    configs: TrialConfig[],
    loadSource: (datasetName: string) => Promise<GraphSource | undefined>,
  ): Promise<void> {
    this.lastTrial = { experimentName };
    return this.job.runJob(({ signal, setProgress }) =>
      withEngine(signal, async (engine) => {
        await engine.loadCore();
        const sources: Record<string, GraphSource | undefined> = {};
        for (const config of configs) {
          const source = (sources[config.set] ??= await loadSource(config.set));
          await engine.startTrial(config, source);
          this.lastTrial = { experimentName, config };
          setProgress(0);
          const result = await runJobInTimeSlices<TrialResult>(
            engine.advanceTrial,
            signal,
            setProgress,
          );
          if (result) this.addResult(result, source);
        }
      }),
    );
  }

  /** Stops the experiment. The results of completed trials are retained. */
  stopExperiment(): void {
    this.job.cancelJob();
  }

  deleteResults(): void {
    this.stopExperiment();
    this.retainResults(() => false);
  }

  deleteOutdatedResults(): void {
    this.retainResults(({ coreVersion }) => coreVersion === CORE_VERSION);
  }

  private retainResults(predicate: (result: StoredTrialResult) => boolean): void {
    this.sharedResults = this.sharedResults.filter(predicate);
    this.userGraph = { ...this.userGraph, results: this.userGraph.results.filter(predicate) };
    const stored = readStoredResults();
    const retained = stored.filter(predicate);
    // Where storage is unavailable, `stored` is empty and a write would throw.
    if (retained.length > 0) localStorage.setItem(STORAGE_KEY, JSON.stringify(retained));
    else if (stored.length > 0) localStorage.removeItem(STORAGE_KEY);
  }

  private addResult(trialResult: TrialResult, source: GraphSource | undefined): void {
    const result = { ...trialResult, coreVersion: CORE_VERSION, time: Date.now() };
    if (result.case.set === USER_DATASET_NAME) {
      const earlierResults = this.userGraph.source === source ? this.userGraph.results : [];
      this.userGraph = { source, results: [...earlierResults, result] };
      return;
    }
    this.sharedResults = [...this.sharedResults, result];
    try {
      // The item is read again, because another tab may have appended to it.
      localStorage.setItem(STORAGE_KEY, JSON.stringify([...readStoredResults(), result]));
    } catch {
      this.onError("The browser would not store the results, so a reload will lose them.");
    }
  }
}
