// Distributes each training step's all-pairs loss over child workers of an engine worker. It uses
// messages only, since shared memory needs special server headers.

import type { Remote } from "comlink";
import { range } from "d3-array";
import type * as Core from "../wasm/simd128/trainer";
import { createWorkerClient } from "./rpc-client";
import type { ShardWorkerApi } from "./shard.worker";

type ShardedJob = Pick<
  Core.Run,
  "step" | "countShards" | "serializeShardTask" | "computeShard" | "setShardResult"
>;

/** Workers whose core has loaded. A failed one is removed, and `step` computes its shards. */
const readyWorkers = new Set<Remote<ShardWorkerApi>>();
let spawnedCount = 0;

/** Spawns workers until `count` have been spawned in total. */
function spawnWorkers(count: number): void {
  for (; spawnedCount < count; spawnedCount++) {
    const worker = new Worker(new URL("./shard.worker.ts", import.meta.url), { type: "module" });
    const { api } = createWorkerClient<ShardWorkerApi>(worker);
    api.loadCore().then(() => readyWorkers.add(api), console.warn);
  }
}

/** Assigns the shards of run `runIndex` round-robin to this thread and the ready workers. */
async function computeShards(job: ShardedJob, runIndex: number, shardCount: number): Promise<void> {
  spawnWorkers(Math.min(navigator.hardwareConcurrency, shardCount) - 1);
  const workers = [...readyWorkers].slice(0, shardCount - 1);
  const listShards = (threadIndex: number): number[] =>
    range(threadIndex, shardCount, workers.length + 1);
  const task = job.serializeShardTask(runIndex);
  const replies = workers.map((worker, index) =>
    worker.computeShards(task, listShards(index + 1)).catch(() => {
      readyWorkers.delete(worker);
      return [];
    }),
  );
  for (const shard of listShards(0)) job.computeShard(runIndex, shard);
  for (const reply of replies) {
    for (const result of await reply) job.setShardResult(runIndex, result);
  }
}

/**
 * Takes at least one step of a `job` with `runCount` runs, and continues until it is complete,
 * has taken `maxStepCount` steps or has used `milliseconds`. `job` must not be used meanwhile.
 */
export async function runStepsInParallel(
  job: ShardedJob,
  runCount: number,
  maxStepCount: number,
  milliseconds: number,
): Promise<void> {
  const deadline = performance.now() + milliseconds;
  let stepCount = 0;
  do {
    for (let runIndex = 0; runIndex < runCount; runIndex++) {
      const shardCount = job.countShards(runIndex);
      if (shardCount > 1) await computeShards(job, runIndex, shardCount);
    }
  } while (job.step() && ++stepCount < maxStepCount && performance.now() < deadline);
}
