// Parses graph files in an import worker.

import { proxy } from "comlink";
import { CancelledError, getErrorMessage, WorkerCrashedError } from "../worker/errors";
import { withImporter } from "../worker/pool";
import type { GraphSource, GraphSummary, ImportOptions, TablePreview } from "../worker/types";
import { DEFAULT_IMPORT_OPTIONS } from "./import-options";

/** Files, the user's options for reading them, and the first rows of their tables. */
export interface ImportInput {
  files: File[];
  options: ImportOptions;
  previews: TablePreview[];
}

/** An imported graph with its input. The field names are a storage format. */
export type Upload = ImportInput &
  Extract<GraphSource, { kind: "read" }> & {
    summary: GraphSummary;
    /** The settings of the saved run, if the only file is a workspace file. */
    settings?: [name: string, value: string][];
  };

/** The reader rejected `input`. The previews in `input` let the user choose other options. */
export class ImportError extends Error {
  constructor(
    message: string,
    readonly input: ImportInput,
  ) {
    super(message);
  }
}

/** `onProgress` receives a fraction from 0 to 1. Invalid files reject with `ImportError`. */
export function readGraphFiles(
  files: File[],
  options = DEFAULT_IMPORT_OPTIONS,
  signal?: AbortSignal,
  onProgress: (progress: number) => void = () => undefined,
): Promise<Upload> {
  return withImporter(signal, async (importer) => {
    try {
      const imported = await importer.importGraph(files, options, proxy(onProgress));
      return { kind: "read", files, options, ...imported };
    } catch (error) {
      const hasWorkerEnded = error instanceof CancelledError || error instanceof WorkerCrashedError;
      if (hasWorkerEnded || !(error instanceof Error)) throw error;
      const previews = await importer.getPreviews(files, options).catch(() => []);
      throw new ImportError(getErrorMessage(error), { files, options, previews });
    }
  });
}
