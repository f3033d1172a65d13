// Caches the files of the published datasets by name. A storage failure only causes a cache miss.

import { createStore, delMany, get, set } from "idb-keyval";

/** Earlier releases stored files with the Cache API, which plain http lacks. They are still read. */
const LEGACY_CACHE_NAME = "npivgae-data";

/** Values are ArrayBuffers, since WebKit's private windows reject Blobs. */
const store = createStore("npivgae-data", "files");
/** Files that IndexedDB rejected. They are retained until the page is unloaded. */
const memoryCache = new Map<string, File>();

async function readStoredBytes(name: string): Promise<ArrayBuffer | undefined> {
  return get<ArrayBuffer>(name, store);
}

async function readLegacyBytes(name: string): Promise<ArrayBuffer | undefined> {
  return (await caches.match(name, { cacheName: LEGACY_CACHE_NAME }))?.arrayBuffer();
}

export async function readCachedFile(name: string): Promise<File | undefined> {
  if (memoryCache.has(name)) return memoryCache.get(name);
  for (const readBytes of [readStoredBytes, readLegacyBytes]) {
    const bytes = await readBytes(name).catch(() => undefined);
    if (bytes) return new File([bytes], name);
  }
  return undefined;
}

export async function writeCachedFile(file: File): Promise<void> {
  try {
    await set(file.name, await file.arrayBuffer(), store);
    memoryCache.delete(file.name);
  } catch {
    memoryCache.set(file.name, file);
  }
}

export async function deleteCachedFiles(names: string[]): Promise<void> {
  for (const name of names) memoryCache.delete(name);
  const deleteStoredEntries = async (): Promise<void> => delMany(names, store);
  const deleteLegacyEntries = async (): Promise<unknown> => {
    const cache = await caches.open(LEGACY_CACHE_NAME);
    return Promise.all(names.map((name) => cache.delete(name)));
  };
  await Promise.allSettled([deleteStoredEntries(), deleteLegacyEntries()]);
}
