// Starts and terminates every worker of the page. (An engine worker's shard workers are its own
// children, and end with it.)
//
// Workers are not reused: Wasm memory never shrinks, so only termination returns it, and
// termination is also the only way to interrupt a call that is computing.

import type { Remote } from "comlink";
import type { Engine } from "./engine.worker";
import type { ImportWorkerApi } from "./import.worker";
import { getMemoryBudget } from "./memory-budget";
import { createWorkerClient, type WorkerClient } from "./rpc-client";

export type EngineClient = Remote<Engine>;

export type EngineWorker = WorkerClient<Engine>;

/** Starts an engine worker that lives until the caller terminates it. Its core is not yet loaded. */
export function spawnEngine(): EngineWorker {
  const worker = new Worker(new URL("./engine.worker.ts", import.meta.url), { type: "module" });
  const client = createWorkerClient<Engine>(worker);
  // If the worker fails to start, the caller's first call reports the error.
  client.api.setMemoryBudget(getMemoryBudget(navigator)).catch(() => undefined);
  return client;
}

function spawnImporter(): WorkerClient<ImportWorkerApi> {
  const worker = new Worker(new URL("./import.worker.ts", import.meta.url), { type: "module" });
  return createWorkerClient(worker);
}

async function withWorker<Api, Result>(
  { api, terminate }: WorkerClient<Api>,
  signal: AbortSignal | undefined,
  useApi: (api: Remote<Api>) => Promise<Result>,
): Promise<Result> {
  if (signal?.aborted) terminate();
  signal?.addEventListener("abort", terminate);
  try {
    return await useApi(api);
  } finally {
    signal?.removeEventListener("abort", terminate);
    terminate();
  }
}

/** Runs `useEngine` on a new engine worker, terminated when the call settles or `signal` aborts. */
export function withEngine<Result>(
  signal: AbortSignal,
  useEngine: (engine: EngineClient) => Promise<Result>,
): Promise<Result> {
  return withWorker(spawnEngine(), signal, useEngine);
}

/**
 * Runs `useImporter` on a new import worker, terminated when the call settles or `signal` aborts.
 */
export function withImporter<Result>(
  signal: AbortSignal | undefined,
  useImporter: (importer: Remote<ImportWorkerApi>) => Promise<Result>,
): Promise<Result> {
  return withWorker(spawnImporter(), signal, useImporter);
}
