// Downloads the paper's datasets on first use, and caches them in the browser.

import { getErrorMessage } from "../worker/errors";
import type { EngineClient } from "../worker/pool";
import type { DatasetSpec } from "../worker/types";
import { downloadBlob } from "./download";
import { deleteCachedFiles, readCachedFile, writeCachedFile } from "./file-cache";

/** Caches the Planetoid files among `files`, which `identifyDataset` must have recognized. */
export async function cacheDatasetFiles(files: File[]): Promise<void> {
  await Promise.all(files.filter(({ name }) => name.startsWith("ind.")).map(writeCachedFile));
}

/** `onProgress` receives the fraction downloaded and, while a retry is pending, its cause. */
export async function downloadDataset(
  engine: EngineClient,
  dataset: DatasetSpec,
  baseUrl: string,
  signal: AbortSignal,
  onProgress: (progress: number, retryReason?: string) => void,
): Promise<File[]> {
  const fileNames = await engine.listDatasetFiles(dataset.name);

  /** Loads the files sequentially, so that a `Retry-After` delays all remaining requests. */
  async function loadDatasetFiles(cache: RequestCache): Promise<File[]> {
    const files: File[] = [];
    let loadedBytes = 0;
    for (const fileName of fileNames) {
      let file = await readCachedFile(fileName);
      if (!file) {
        onProgress(loadedBytes / dataset.bytes);
        const blob = await downloadBlob(`${baseUrl.replace(/\/$/, "")}/${fileName}`, {
          signal,
          cache,
          maxBytes: dataset.bytes,
          retryNetworkErrors: true,
          onProgress: (byteCount) => onProgress((loadedBytes + byteCount) / dataset.bytes),
          onRetry: (reason) => onProgress(loadedBytes / dataset.bytes, reason),
        });
        file = new File([blob], fileName);
        await writeCachedFile(file);
      }
      files.push(file);
      loadedBytes += file.size;
    }
    return files;
  }

  try {
    // `identifyDataset` checks the whole set, so a mismatch invalidates every file. The second pass
    // bypasses the HTTP caches too, which may contain a truncated file or a proxy's login page.
    for (const cache of ["default", "reload"] as const) {
      const files = await loadDatasetFiles(cache);
      if (await engine.identifyDataset(files)) return files;
      await deleteCachedFiles(fileNames);
    }
    throw new Error("what came is not the published data");
  } catch (cause) {
    signal.throwIfAborted();
    const message = await engine.formatDownloadError(dataset.name, baseUrl, getErrorMessage(cause));
    throw new Error(message, { cause });
  }
}
