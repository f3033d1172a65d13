// Workspaces in IndexedDB. The names below are a format: a later release must read these records.
//
//   [id, "about"]            StoredWorkspaceMetadata
//   [id, "checkpoint"]       Checkpoint
//   [id, "section:NAME"]     the state of one section
//   [graphKey, "graph"]      an Upload without its files, shared by the runs on it
//   [filesKey, "files"]      File[], shared by all imports of the same files
//
// Release 0.1.0 wrote "about" without `settingsLog`, [id, "upload"] and [id, "run"].

import { createStore, getMany, keys, promisifyRequest } from "idb-keyval";
import type { Upload } from "../datasets/import-files";
import { decodeBlobs, encodeBlobs } from "./blob-encoding";
import { getFilesDigest, setFilesDigest } from "./files-digest";
import { type Checkpoint, createId, type Workspace, type WorkspaceMetadata } from "./workspace";

const SECTION_PREFIX = "section:";

type RecordKey = [owner: string, part: string];

export interface StoredWorkspaceMetadata extends Omit<WorkspaceMetadata, "settingsLog"> {
  settingsLog?: WorkspaceMetadata["settingsLog"];
  graphKey?: string;
  filesKey?: string;
  checkpointByteCount?: number;
}

export interface StoredWorkspace extends Workspace {
  /** Whether release 0.1.0 wrote the record. Such a record is copied, never updated. */
  isLegacy: boolean;
}

const store = createStore("npivgae", "workspaces");
const graphKeys = new WeakMap<Upload, string>();
/**
 * The size limit for storing a Blob as an ArrayBuffer. Infinity once the browser rejects a Blob.
 */
let maxInlineByteCount = 16 * 2 ** 20;
/** The parts last read or written under one id. Those that are unchanged are not written again. */
let lastParts = { id: "", values: new Map<string, unknown>() };

export const isQuotaError = (error: unknown): boolean =>
  error instanceof Error && error.name === "QuotaExceededError";

/** Commits all requests that `runOperation` makes, or none. */
function runTransaction<T>(runOperation: (objects: IDBObjectStore) => T | Promise<T>): Promise<T> {
  return store("readwrite", async (objects) => {
    const { transaction } = objects;
    const isCommitted = new Promise<boolean>((resolve) => {
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = () => resolve(false);
    });
    let result: T;
    try {
      result = await runOperation(objects);
    } catch (error) {
      if (!transaction.error) transaction.abort();
      throw error;
    }
    if (await isCommitted) return result;
    throw transaction.error ?? new Error("It aborted the write.");
  });
}

const readRecordKeys = (objects: IDBObjectStore): Promise<RecordKey[]> =>
  promisifyRequest(objects.getAllKeys()) as Promise<RecordKey[]>;

/** Returns the `StoredWorkspaceMetadata` of every workspace in `objects`, newest first. */
async function readAllMetadata(objects: IDBObjectStore): Promise<StoredWorkspaceMetadata[]> {
  const infoKeys = (await readRecordKeys(objects)).filter(([, part]) => part === "about");
  const infos = infoKeys.map((key) => promisifyRequest<StoredWorkspaceMetadata>(objects.get(key)));
  return (await Promise.all(infos)).sort((a, b) => b.time - a.time);
}

async function readOwnerRecords(owner: string): Promise<Map<string, unknown>> {
  const range = IDBKeyRange.bound([owner], [owner, []]);
  const [partKeys, values] = await store("readonly", (objects) =>
    Promise.all([
      promisifyRequest(objects.getAllKeys(range)) as Promise<RecordKey[]>,
      promisifyRequest<unknown[]>(objects.getAll(range)),
    ]),
  );
  const decoded = (await decodeBlobs(values)) as unknown[];
  return new Map(partKeys.map(([, part], index) => [part, decoded[index]]));
}

async function readUpload(graphKey: string, filesKey: string): Promise<Upload> {
  const graph = (await readOwnerRecords(graphKey)).get("graph") as
    Omit<Upload, "files"> | undefined;
  const files = (await readOwnerRecords(filesKey)).get("files") as File[] | undefined;
  if (!graph || !files) throw new Error("The stored graph has been erased.");
  const upload = { ...graph, files };
  graphKeys.set(upload, graphKey);
  setFilesDigest(files, filesKey);
  return upload;
}

export async function readWorkspace(id: string): Promise<StoredWorkspace | undefined> {
  const parts = await readOwnerRecords(id);
  const info = parts.get("about") as StoredWorkspaceMetadata | undefined;
  if (!info) return undefined;
  const { settingsLog, graphKey, filesKey } = info;
  if (!settingsLog) return convertLegacyWorkspace(info, parts);
  lastParts = { id, values: parts };
  const sections = [...parts]
    .filter(([part]) => part.startsWith(SECTION_PREFIX))
    .map(([part, state]) => [part.slice(SECTION_PREFIX.length), state] as const);
  return {
    info: { ...info, settingsLog },
    upload: graphKey && filesKey ? await readUpload(graphKey, filesKey) : undefined,
    checkpoint: parts.get("checkpoint") as Checkpoint | undefined,
    sections: Object.fromEntries(sections),
    isLegacy: false,
  };
}

function convertLegacyWorkspace(
  info: StoredWorkspaceMetadata,
  parts: Map<string, unknown>,
): StoredWorkspace {
  const data = parts.get("run") as Blob | undefined;
  // Without a checkpoint the run restarts, because the settings of its earlier steps are unknown.
  const step = data ? info.step : 0;
  const settingsLog = [{ step, settings: info.values }];
  const playing = data ? info.playing : true;
  const changes = data ? info.changes : [];
  return {
    info: { ...info, step, settingsLog, playing, changes },
    upload: parts.get("upload") as Upload | undefined,
    checkpoint: data && { step, data },
    sections: {},
    isLegacy: true,
  };
}

/**
 * Stores `workspace`. On a quota error, retries without the checkpoint if `settingsLog` starts at
 * step 0, since the run can then be replayed.
 */
export async function writeWorkspace(workspace: Workspace): Promise<void> {
  try {
    await writeWorkspaceRecords(workspace, true);
  } catch (error) {
    if (isQuotaError(error)) {
      if (!workspace.checkpoint || workspace.info.settingsLog[0]?.step !== 0) throw error;
      return writeWorkspaceRecords(workspace, false);
    }
    if (maxInlineByteCount === Infinity) throw error;
    maxInlineByteCount = Infinity;
    return writeWorkspace(workspace);
  }
}

async function writeWorkspaceRecords(
  workspace: Workspace,
  includesCheckpoint: boolean,
): Promise<void> {
  const { info, upload, checkpoint, sections } = workspace;
  const { id } = info;
  const storedInfo: StoredWorkspaceMetadata = {
    ...info,
    checkpointByteCount: checkpoint?.data.size,
  };
  const sharedEntries: [RecordKey, unknown][] = [];
  if (upload) {
    const { files, ...graph } = upload;
    storedInfo.filesKey = await getFilesDigest(files);
    storedInfo.graphKey = graphKeys.get(upload) ?? createId();
    graphKeys.set(upload, storedInfo.graphKey);
    sharedEntries.push([[storedInfo.filesKey, "files"], files]);
    sharedEntries.push([[storedInfo.graphKey, "graph"], graph]);
  }
  const previousParts = lastParts.id === id ? lastParts.values : undefined;
  const parts = new Map<string, unknown>([
    ["about", storedInfo],
    ["checkpoint", includesCheckpoint ? checkpoint : previousParts?.get("checkpoint")],
    ...Object.entries(sections).map(([name, state]) => [SECTION_PREFIX + name, state] as const),
  ]);

  // Another tab may have evicted any part, so each write checks which keys exist.
  const storedKeys = await keys<RecordKey>(store);
  const isStored = ([owner, part]: RecordKey): boolean =>
    storedKeys.some((key) => key[0] === owner && key[1] === part);
  const entries = sharedEntries.filter(([key]) => !isStored(key));
  for (const [part, value] of parts) {
    const isUnchanged = value === previousParts?.get(part) && isStored([id, part]);
    if (value !== undefined && !isUnchanged) entries.push([[id, part], value]);
  }
  const encodedEntries = (await encodeBlobs(entries, maxInlineByteCount)) as typeof entries;
  await runTransaction((objects) => {
    for (const [key, value] of encodedEntries) objects.put(value, key);
    for (const key of storedKeys) {
      if (key[0] === id && parts.get(key[1]) === undefined) objects.delete(key);
    }
  });
  lastParts = { id, values: parts };
}

/**
 * Lists the stored workspaces, newest first. Assigns a `filesKey` to each record of release 0.1.0,
 * so that copies are recognized.
 */
export async function listWorkspaces(): Promise<StoredWorkspaceMetadata[]> {
  const infos = await store("readonly", readAllMetadata);
  for (const info of infos.filter(({ isOwn, filesKey }) => isOwn && !filesKey)) {
    const [upload] = await getMany<Upload | undefined>([[info.id, "upload"]], store);
    const filesKey = upload && (await getFilesDigest(upload.files).catch(() => undefined));
    if (!filesKey) continue;
    info.filesKey = filesKey;
    await runTransaction(async (objects) => {
      const latest = await promisifyRequest<StoredWorkspaceMetadata | undefined>(
        objects.get([info.id, "about"]),
      );
      if (latest) objects.put({ ...latest, filesKey }, [info.id, "about"]);
    });
  }
  return infos;
}

/**
 * Deletes the workspaces that `selectWorkspaces` returns, and every graph and file that no other
 * uses.
 */
export function deleteWorkspaces(
  selectWorkspaces: (infos: StoredWorkspaceMetadata[]) => StoredWorkspaceMetadata[],
): Promise<void> {
  return runTransaction(async (objects) => {
    const infos = await readAllMetadata(objects);
    const selected = new Set(selectWorkspaces(infos));
    const owners = infos
      .filter((info) => !selected.has(info))
      .flatMap(({ id, graphKey, filesKey }) => [id, graphKey, filesKey]);
    for (const key of await readRecordKeys(objects))
      if (!owners.includes(key[0])) objects.delete(key);
  });
}
