// Replaces Blobs by ArrayBuffers for IndexedDB, since a WebKit private window stores no Blob.

interface EncodedBlob {
  encodedBlob: ArrayBuffer;
  file?: { name: string; lastModified: number };
}

/** Copies arrays and plain objects, and replaces each nested value that `isMatch` accepts. */
async function replaceNestedValues<T extends object>(
  value: unknown,
  isMatch: (value: object) => value is T,
  replaceValue: (value: T) => unknown,
): Promise<unknown> {
  const pending: Promise<unknown>[] = [];
  const copyProperty = (parent: object, key: string | number, child: unknown): void => {
    let copy = child;
    if (typeof child === "object" && child) {
      if (isMatch(child)) {
        pending.push(
          Promise.resolve(replaceValue(child)).then((replacement) =>
            Reflect.set(parent, key, replacement),
          ),
        );
      } else if (Array.isArray(child)) {
        const array = (copy = []);
        child.forEach((item, index) => copyProperty(array, index, item));
      } else if (Object.getPrototypeOf(child) === Object.prototype) {
        const object = (copy = {});
        for (const [name, item] of Object.entries(child)) copyProperty(object, name, item);
      }
    }
    Reflect.set(parent, key, copy);
  };
  const root: unknown[] = [];
  copyProperty(root, 0, value);
  await Promise.all(pending);
  return root[0];
}

/** Blobs larger than `maxByteCount` stay Blobs, which are stored off the main thread. */
export function encodeBlobs(value: unknown, maxByteCount: number): Promise<unknown> {
  return replaceNestedValues(
    value,
    (child): child is Blob => child instanceof Blob && child.size <= maxByteCount,
    async (blob): Promise<EncodedBlob> => ({
      encodedBlob: await blob.arrayBuffer(),
      file: blob instanceof File ? { name: blob.name, lastModified: blob.lastModified } : undefined,
    }),
  );
}

export function decodeBlobs(value: unknown): Promise<unknown> {
  return replaceNestedValues(
    value,
    (child): child is EncodedBlob => "encodedBlob" in child,
    ({ encodedBlob, file }) =>
      file ? new File([encodedBlob], file.name, file) : new Blob([encodedBlob]),
  );
}
