// The eviction policy of stored workspaces. The newest workspace on each imported graph is exempt.

import type { StoredWorkspaceMetadata } from "./workspace-store";

/** The maximum number of stored runs per imported graph, and for all built-in graphs together. */
const MAX_RUN_COUNT = 10;
const MAX_CHECKPOINT_BYTE_COUNT = 2 ** 30;

type GraphIdentity = Pick<StoredWorkspaceMetadata, "id" | "isOwn" | "title" | "filesKey">;

/** Returns a key that is equal for all workspaces on the same files or the same built-in graph. */
export function getGroupKey({ id, isOwn, title, filesKey }: GraphIdentity): string {
  return isOwn ? (filesKey ?? id) : `built-in:${title}`;
}

/** `infos` are newest first. Workspaces that a tab has open are neither evicted nor counted. */
export function selectEvictions(
  infos: StoredWorkspaceMetadata[],
  openIds: string[],
): StoredWorkspaceMetadata[] {
  const runCounts = new Map<string, number>();
  let byteCount = 0;
  return infos
    .filter(({ id }) => !openIds.includes(id))
    .filter((info, index) => {
      const quotaKey = info.isOwn ? getGroupKey(info) : "built-in";
      const runCount = (runCounts.get(quotaKey) ?? 0) + 1;
      runCounts.set(quotaKey, runCount);
      if (index === 0 || (info.isOwn && runCount === 1)) return false;
      const totalByteCount = byteCount + (info.checkpointByteCount ?? 0);
      if (runCount > MAX_RUN_COUNT || totalByteCount > MAX_CHECKPOINT_BYTE_COUNT) return true;
      byteCount = totalByteCount;
      return false;
    });
}
