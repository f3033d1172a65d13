// The state that a tab passes to its next page load. `sessionStorage` is synchronous, so it can be
// written during `pagehide`. It survives a crash, and a duplicated tab starts with a copy of it.

import type { WorkspaceMetadata } from "./workspace";

/** This key is part of the storage format, as are the keys of `progress` and `page` below. */
const WORKSPACE_ID_KEY = "npivgae-workspace";

interface SessionItems {
  /** Written on `pagehide`, and so more recent than the record in IndexedDB. */
  progress: WorkspaceMetadata;
  /** Removed on `pagehide`. If a page finds it, the tab was duplicated, discarded or crashed. */
  page: { id: string; isBusy: boolean };
}

/** Returns undefined if `key` is absent or `sessionStorage` throws, as in a blocked iframe. */
function readText(key: string): string | undefined {
  try {
    return sessionStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

function writeText(key: string, text: string | undefined): void {
  try {
    if (text === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
  } catch {
    // Storage is unavailable. The next page load opens its URL, and lists the IndexedDB workspaces.
  }
}

export const getSessionWorkspaceId = (): string | undefined => readText(WORKSPACE_ID_KEY);

export const setSessionWorkspaceId = (id?: string): void => writeText(WORKSPACE_ID_KEY, id);

export function getSessionItem<K extends keyof SessionItems>(key: K): SessionItems[K] | undefined {
  const text = readText(`npivgae-${key}`);
  return text ? (JSON.parse(text) as SessionItems[K]) : undefined;
}

export function setSessionItem<K extends keyof SessionItems>(key: K, item?: SessionItems[K]): void {
  writeText(`npivgae-${key}`, item && JSON.stringify(item));
}
