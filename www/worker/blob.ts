/** Wraps `bytes` in a Blob, which `postMessage` passes by reference instead of copying. */
export function toBlob(bytes: Uint8Array): Blob {
  return new Blob([bytes as Uint8Array<ArrayBuffer>]);
}
