// The package's API: training without the page, in Node or in any other page.

import { DEFAULT_IMPORT_OPTIONS } from "../datasets/import-options";
import loadReader, { readFiles } from "../wasm/reader/reader";
import type { Run } from "../wasm/simd128/trainer";
import { core, loadCore } from "../worker/core";
import { runSteps } from "../worker/job";
import { readFileContents } from "../worker/rpc-server";

/** Pairs of node ids, the text of a graph file, or any files that the page can import. */
export type Graph = (readonly [string | number, string | number])[] | string | File[];

/** The keys are the names of the URL keys and command-line flags. */
export type Settings = Record<string, string | number | boolean>;

/** Percentages, from 0 to 100. */
export interface Score {
  auc: number;
  ap: number;
}

export interface Options {
  /** Called about every 30 ms, with the number of completed steps. */
  onProgress?: (progress: { step: number; validation?: Score }) => void;
  signal?: AbortSignal;
  /** The file names of the exports to generate, such as `embeddings.csv`. */
  exports?: string[];
  /** The step of the result: the checkpoint that validation selected (the default), or the last. */
  step?: "picked" | "last";
}

/** The arrays, scores and exports are all computed at `step`, which `Options.step` selects. */
export interface Result {
  step: number;
  ids: string[];
  /** One row for each entry of `ids`. */
  embeddings: Float32Array[];
  /** One row for each entry of `ids`, if the model has blocks. */
  memberships?: Float32Array[];
  pi: Float32Array[];
  validation?: Score;
  test?: Score;
  /** How the files were read, and why the run stopped early, if it did. */
  notes: string[];
  exports: Record<string, Uint8Array>;
}

/** Training yields to the event loop after this time. */
const SLICE_MILLISECONDS = 30;

let loadingModules: Promise<unknown> | undefined;

function convertToFiles(graph: Graph): File[] {
  if (typeof graph === "string") return [new File([graph], "graph")];
  if (graph.every((item) => item instanceof File) && graph.length > 0) return graph;
  const links = (graph as (readonly unknown[])[]).map(([source, target]) => ({ source, target }));
  return [new File([JSON.stringify({ links })], "edges.json")];
}

function splitRows(values: Float32Array, rowCount: number): Float32Array[] {
  const width = values.length / rowCount;
  return Array.from({ length: rowCount }, (_, row) =>
    values.subarray(row * width, (row + 1) * width),
  );
}

/** Loads the Wasm modules once. A failed load is attempted again by the next call. */
function loadModules(): Promise<unknown> {
  return (loadingModules ??= Promise.all([loadCore(), loadReader()]).catch((error: unknown) => {
    loadingModules = undefined;
    throw error;
  }));
}

function createRun(graphBytes: Uint8Array, settings: Settings): Run {
  const values = Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [name, String(value)]),
  );
  const dataset = core.Dataset.open(graphBytes);
  try {
    return new core.Run(dataset, values);
  } finally {
    dataset.free();
  }
}

async function finishRun(run: Run, { signal, onProgress }: Options): Promise<void> {
  while (!run.getReport().finished) {
    runSteps(run, SLICE_MILLISECONDS);
    const { step, validation } = run.getReport().current;
    onProgress?.({ step, validation });
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
  }
}

function collectResult(run: Run, readerNotes: string[], options: Options): Result {
  const { step: stepChoice = "picked", exports = [] } = options;
  run.selectStep(stepChoice);
  const { step, ids, embeddings, memberships, pi, validation, test, diverged } = run.getResult();
  return {
    step,
    ids,
    embeddings: splitRows(embeddings, ids.length),
    memberships: memberships && splitRows(memberships, ids.length),
    pi: splitRows(pi, Math.sqrt(pi.length)),
    validation,
    test,
    notes: [...readerNotes, ...(diverged ? [diverged] : [])],
    exports: Object.fromEntries(exports.map((fileName) => [fileName, run.export(fileName)])),
  };
}

/** Trains a model on `graph` in the calling thread. Rejects if `graph` or `settings` are invalid. */
export async function train(
  graph: Graph,
  settings: Settings = {},
  options: Options = {},
): Promise<Result> {
  if (![undefined, "picked", "last"].includes(options.step)) {
    throw new TypeError(`options.step must be "picked" or "last", not "${options.step}"`);
  }
  const [files] = await Promise.all([readFileContents(convertToFiles(graph)), loadModules()]);
  options.signal?.throwIfAborted();
  const { graph: bytes, summary } = readFiles(...files, DEFAULT_IMPORT_OPTIONS, () => undefined);
  const run = createRun(bytes, settings);
  try {
    await finishRun(run, options);
    return collectResult(run, summary.notes, options);
  } finally {
    run.free();
  }
}
