// Reads and writes the page's IndexedDB records from outside the page's own code.

import { expect } from "./support";

/** Runs in the page. Each Blob or ArrayBuffer becomes an object with its bytes in `base64`. */
async function dumpRecords() {
  const getResult = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const encodeValue = async (value) => {
    if (value instanceof ArrayBuffer) return { base64: new Uint8Array(value).toBase64() };
    if (value instanceof Blob) {
      const { name, lastModified } = value;
      return { ...(await encodeValue(await value.arrayBuffer())), name, lastModified };
    }
    if (Array.isArray(value)) return Promise.all(value.map(encodeValue));
    if (value?.constructor !== Object) return value;
    const entries = Object.entries(value).map(async ([key, item]) => [
      key,
      await encodeValue(item),
    ]);
    return Object.fromEntries(await Promise.all(entries));
  };
  // Opening a database that the page has not created yet would create it without its object store.
  if (!(await indexedDB.databases()).some(({ name }) => name === "npivgae")) return [];
  const database = await getResult(indexedDB.open("npivgae"));
  const objects = database.transaction("workspaces").objectStore("workspaces");
  const [keys, values] = await Promise.all([objects.getAllKeys(), objects.getAll()].map(getResult));
  database.close();
  return encodeValue(keys.map((key, index) => [key, values[index]]));
}

/** All records, as `[key, value]` pairs. */
export const readRecords = (page) => page.evaluate(dumpRecords);

/** The inverse of `readRecords`, for records whose binary values were Blobs or Files. */
export function writeRecords(page, records) {
  return page.evaluate(async (text) => {
    const decoded = JSON.parse(text, (_, value) => {
      if (value?.base64 === undefined) return value;
      const parts = [Uint8Array.fromBase64(value.base64)];
      return value.name ? new File(parts, value.name, value) : new Blob(parts);
    });
    const request = indexedDB.open("npivgae");
    request.onupgradeneeded = () => request.result.createObjectStore("workspaces");
    await new Promise((resolve) => (request.onsuccess = resolve));
    const transaction = request.result.transaction("workspaces", "readwrite");
    for (const [key, value] of decoded) transaction.objectStore("workspaces").put(value, key);
    await new Promise((resolve) => (transaction.oncomplete = resolve));
    request.result.close();
  }, JSON.stringify(records));
}

const readWorkspaceId = (page) => page.evaluate(() => sessionStorage.getItem("npivgae-workspace"));

/** The records of the workspace that this tab would load on a reload, by record name. */
export async function readTabRecords(page) {
  const id = await readWorkspaceId(page);
  const records = (await readRecords(page)).filter(([[owner]]) => owner === id);
  return Object.fromEntries(records.map(([[, name], value]) => [name, value]));
}

export const readStoredSection = async (page, name) =>
  (await readTabRecords(page))[`section:${name}`];

export async function writeStoredSection(page, name, state) {
  await writeRecords(page, [[[await readWorkspaceId(page), `section:${name}`], state]]);
}

/** Polls the autosaved section, so that a reload does not precede the write. */
export const pollStoredSection = (page, name) => expect.poll(() => readStoredSection(page, name));
