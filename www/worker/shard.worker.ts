// The entry point of a shard worker, which computes shards of an engine worker's all-pairs loss.

import { transfer } from "comlink";
import type * as Core from "../wasm/simd128/trainer";
import { core, loadCore } from "./core";
import { exposeApi } from "./rpc-server";

let cachedWorker: Core.ShardWorker | undefined;

/** `task` is the serialized input of one training step. `shards` are indices of its loss shards. */
function computeShards(task: Uint32Array, shards: number[]): Core.ShardResult[] {
  const shardWorker = (cachedWorker ??= new core.ShardWorker());
  shardWorker.loadTask(task);
  const results = shards.map((shard) => shardWorker.computeShard(shard));
  return transfer(
    results,
    results.map(({ gradient }) => gradient.buffer),
  );
}

const api = { loadCore, computeShards };

export type ShardWorkerApi = typeof api;

exposeApi(api);
