// A sweep over β. It runs in dedicated workers, so it continues while other tabs are in use.

import { range } from "d3-array";
import { CORE_VERSION } from "virtual:core-version";
import type { JobStatus } from "../worker/job";
import { withEngine } from "../worker/pool";
import type { FieldValues, GraphSource, SweepGrid, SweepSnapshot } from "../worker/types";
import { JobRunner, runJobInTimeSlices } from "./job-runner.svelte";

/** Limits memory use, since each worker has its own copy of the graph and its own run. */
const MAX_WORKER_COUNT = 4;

interface SweepInput {
  source: GraphSource;
  settings: FieldValues;
}

/** The field names are a storage format. */
export interface StoredSweep {
  settings: FieldValues;
  snapshot: SweepSnapshot | undefined;
  isRunning: boolean;
  coreVersion: string;
}

export class SweepStore {
  snapshot = $state.raw<SweepSnapshot>();

  private input = $state.raw<SweepInput>();
  /** The version that computed `snapshot`. */
  private coreVersion = $state(CORE_VERSION);
  private readonly job: JobRunner;

  constructor(onError: (error: unknown) => void) {
    this.job = new JobRunner(onError);
  }

  get isRunning(): boolean {
    return this.job.isRunning;
  }

  /** Whether an earlier release computed `snapshot`. */
  get isOutdated(): boolean {
    return this.coreVersion !== CORE_VERSION;
  }

  /** Whether `snapshot` was computed for `source` and `settings`, ignoring `beta` and `prior`. */
  matchesInput({ source, settings }: SweepInput): boolean {
    const getSettingsKey = (values: FieldValues): string =>
      JSON.stringify({ ...values, beta: "", prior: "" });
    return (
      source === this.input?.source &&
      getSettingsKey(settings) === getSettingsKey(this.input.settings)
    );
  }

  /** The state of the sweep on `source`, if there is one. */
  serializeState(source: GraphSource): StoredSweep | undefined {
    if (this.input?.source !== source) return undefined;
    const { snapshot, isRunning, coreVersion } = this;
    return { settings: this.input.settings, snapshot, isRunning, coreVersion };
  }

  restoreState(
    { settings, snapshot, isRunning, coreVersion }: StoredSweep,
    source: GraphSource,
  ): void {
    // After an undo on the same graph, the sweep in memory is newer than the stored one.
    if (this.matchesInput({ source, settings })) return;
    this.cancelSweep();
    this.input = { source, settings };
    this.snapshot = snapshot;
    this.coreVersion = coreVersion;
    if (isRunning && !this.isOutdated) void this.resumeSweep(this.input);
  }

  /** Runs the default grid, except for the points of `input` that this release has computed. */
  resumeSweep(input: SweepInput): Promise<void> {
    const isResumable = this.matchesInput(input) && !this.isOutdated;
    return this.startSweep(input, undefined, isResumable ? this.snapshot : undefined);
  }

  /** Runs `grid`, or the default grid. The points of `resumed` are not computed again. */
  startSweep(input: SweepInput, grid?: SweepGrid, resumed?: SweepSnapshot): Promise<void> {
    const betaCount = grid?.betas.length ?? Infinity;
    const shardCount = Math.min(navigator.hardwareConcurrency, betaCount, MAX_WORKER_COUNT);
    const shardSnapshots: Record<number, SweepSnapshot> = {};
    let latestMergeId = 0;
    this.input = input;
    this.snapshot = resumed;
    this.coreVersion = CORE_VERSION;

    const runShard = (shardIndex: number, signal: AbortSignal): Promise<void> =>
      withEngine(signal, async (engine) => {
        const { source, settings } = input;
        const completedPoints = resumed?.points ?? [];
        await engine.loadCore();
        await engine.startSweep(source, settings, grid, shardIndex, shardCount, completedPoints);
        const advanceShard = async (milliseconds: number): Promise<JobStatus<SweepSnapshot>> => {
          const { progress, result } = await engine.advanceSweep(milliseconds);
          if (result) shardSnapshots[shardIndex] = result;
          const mergeId = ++latestMergeId;
          const merged = await engine.mergeSweepShards(Object.values(shardSnapshots), resumed);
          // Another shard's later merge supersedes this one.
          return { progress, result: mergeId === latestMergeId ? merged : undefined };
        };
        await runJobInTimeSlices(advanceShard, signal, (_progress, snapshot?: SweepSnapshot) => {
          if (snapshot) this.snapshot = snapshot;
        });
      });
    return this.job.runJob(async ({ signal }) => {
      await Promise.all(range(shardCount).map((shardIndex) => runShard(shardIndex, signal)));
    });
  }

  /** Cancels the sweep. Completed points are retained. */
  cancelSweep(): void {
    this.job.cancelJob();
  }
}
