// The worker's side of its RPC channel.

import { expose } from "comlink";

/** Serves the methods of `api`, and holds a Web Lock whose release tells the client of a crash. */
export function exposeApi(api: object): void {
  expose(api);
  // Web Locks need a secure context.
  if (!("locks" in navigator)) return;
  const lock = crypto.randomUUID();
  navigator.locks
    .request(lock, () => new Promise(() => postMessage({ lock })))
    // An iframe whose storage is blocked gets a SecurityError, and runs without the lock.
    .catch(() => undefined);
}

/** Returns the names and bytes of `files`, as the core's readers take them. */
export async function readFileContents(
  files: File[],
): Promise<[names: string[], bytes: Uint8Array[]]> {
  return [files.map((file) => file.name), await Promise.all(files.map(readFileBytes))];
}

async function readFileBytes(file: File): Promise<Uint8Array> {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch (cause) {
    throw new Error(`${file.name} cannot be opened. If it has changed, drop it again.`, { cause });
  }
}
