// Cross-tab coordination: which ids other tabs have locked, and which graph has been erased.

/** The timeout for other tabs' replies to a query, if Web Locks are absent, as on plain http. */
const REPLY_TIMEOUT_MILLISECONDS = 1000;

type TabMessage =
  { type: "query" } | { type: "reply"; ids: string[] } | { type: "erase"; groupKey: string };

/** Each held id, with the function that releases its lock. */
const heldIds = new Map<string, () => void>();
const channel = openChannel();

function openChannel(): BroadcastChannel | undefined {
  try {
    return new BroadcastChannel("npivgae-workspaces");
  } catch {
    // Firefox throws where storage is blocked, and then tabs share nothing.
    return undefined;
  }
}

const postMessage = (message: TabMessage): void => channel?.postMessage(message);

function addListener(listener: (message: TabMessage) => void, signal?: AbortSignal): void {
  channel?.addEventListener("message", ({ data }) => listener(data as TabMessage), { signal });
}

addListener(({ type }) => {
  if (type === "query") postMessage({ type: "reply", ids: [...heldIds.keys()] });
});

async function acquireLock(id: string, released: Promise<void>): Promise<void> {
  try {
    await navigator.locks.request(id, { mode: "shared" }, () => released);
  } catch {
    // Web Locks are absent or blocked, so `listOpenWorkspaceIds` queries the tabs.
  }
}

/** Holds a lock on `id` until `releaseWorkspaceId` is called or the page is unloaded. */
export function acquireWorkspaceId(id: string): void {
  void acquireLock(id, new Promise((release) => heldIds.set(id, release)));
}

export function releaseWorkspaceId(id: string): void {
  heldIds.get(id)?.();
  heldIds.delete(id);
}

/** The ids that any live page holds, this one included. */
export async function listOpenWorkspaceIds(): Promise<string[]> {
  const otherIds: string[] = [];
  try {
    const { held = [] } = await navigator.locks.query();
    otherIds.push(...held.map(({ name = "" }) => name));
  } catch {
    const controller = new AbortController();
    addListener(
      (message) => message.type === "reply" && otherIds.push(...message.ids),
      controller.signal,
    );
    postMessage({ type: "query" });
    await new Promise((resolve) => setTimeout(resolve, REPLY_TIMEOUT_MILLISECONDS));
    controller.abort();
  }
  return [...heldIds.keys(), ...otherIds];
}

export const broadcastEraseMessage = (groupKey: string): void =>
  postMessage({ type: "erase", groupKey });

export function addEraseListener(listener: (groupKey: string) => void): void {
  addListener((message) => message.type === "erase" && listener(message.groupKey));
}
