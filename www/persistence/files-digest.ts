// Identifies a set of files by name and content, so that one import is stored only once.

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** Bounds how long the main thread is blocked between two reads. */
const CHUNK_BYTE_COUNT = 2 ** 20;

const digests = new WeakMap<File[], string>();

export async function getFilesDigest(files: File[]): Promise<string> {
  const cached = digests.get(files);
  if (cached) return cached;
  const hash = sha256.create();
  for (const file of files.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    hash.update(utf8ToBytes(JSON.stringify([file.name, file.size])));
    for (let offset = 0; offset < file.size; offset += CHUNK_BYTE_COUNT) {
      const chunk = await file.slice(offset, offset + CHUNK_BYTE_COUNT).arrayBuffer();
      hash.update(new Uint8Array(chunk));
    }
  }
  const digest = bytesToHex(hash.digest());
  setFilesDigest(files, digest);
  return digest;
}

/** Caches `digest` for `files`, which were read from storage under that digest. */
export function setFilesDigest(files: File[], digest: string): void {
  digests.set(files, digest);
}
