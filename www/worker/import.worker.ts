// The entry point of an import worker. It is terminated after one import, which frees its memory.

import initReader, * as reader from "../wasm/reader/reader";
import { exposeApi, readFileContents } from "./rpc-server";
import type { ImportOptions, TablePreview } from "./types";

/** Throws if `files` exceed the reader's limits, before their bytes are loaded. */
function checkFileSizes(files: File[]): void {
  const byteCount = files.reduce((sum, file) => sum + file.size, 0);
  reader.checkSize(files.length, byteCount);
}

/** `onProgress` receives a fraction from 0 to 1. */
async function importGraph(
  files: File[],
  options: ImportOptions,
  onProgress: (fraction: number) => void,
): Promise<Omit<reader.ImportedGraph, "graph"> & { graph: Blob }> {
  await initReader().catch((cause: unknown) => {
    throw new Error("The file reader did not load. Check the connection and try again.", { cause });
  });
  checkFileSizes(files);
  const contents = await readFileContents(files);
  const { graph, ...metadata } = reader.readFiles(...contents, options, onProgress);
  return { ...metadata, graph: new Blob([graph]) };
}

/** The first rows of each table in `files`. Call after `importGraph` has rejected them. */
async function getPreviews(files: File[], options: ImportOptions): Promise<TablePreview[]> {
  checkFileSizes(files);
  return reader.previewFiles(...(await readFileContents(files)), options);
}

const api = { importGraph, getPreviews };

export type ImportWorkerApi = typeof api;

exposeApi(api);
