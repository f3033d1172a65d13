// The stored workspaces other than this tab's: their list, and their eviction.

import { listOpenWorkspaceIds } from "./open-tabs";
import { getGroupKey, selectEvictions } from "./retention";
import { deleteWorkspaces, listWorkspaces, type StoredWorkspaceMetadata } from "./workspace-store";

export interface WorkspaceGroup {
  key: string;
  /** The group's stored workspaces, newest first. */
  runs: StoredWorkspaceMetadata[];
}

export class WorkspaceHistory {
  private infos = $state.raw<StoredWorkspaceMetadata[]>([]);
  /** Workspaces that this tab has copied. Each is deleted unless another tab has it open. */
  private supersededIds = $state.raw<string[]>([]);
  private queue = Promise.resolve();

  /** One group for each graph, the most recent first. */
  readonly groups: WorkspaceGroup[] = $derived.by(() => {
    const hiddenIds = [this.getCurrentId(), ...this.supersededIds];
    const infos = this.infos.filter(({ id }) => !hiddenIds.includes(id));
    return Array.from(Map.groupBy(infos, getGroupKey), ([key, runs]) => ({ key, runs }));
  });

  constructor(private readonly getCurrentId: () => string) {}

  /** Call once the copy of workspace `id` is stored. */
  markWorkspaceSuperseded(id: string): void {
    this.supersededIds = [...this.supersededIds, id];
    this.refreshWorkspaces();
  }

  /**
   * Reloads the list and applies eviction. `Autosave` reports a storage error on its next write.
   */
  refreshWorkspaces(): void {
    this.queue = this.queue.then(() => this.evictWorkspaces()).catch(() => undefined);
  }

  async deleteGroup(groupKey: string): Promise<void> {
    // `listWorkspaces` assigns a `filesKey`, and so a group, to each record of release 0.1.0.
    await listWorkspaces();
    await deleteWorkspaces((infos) => infos.filter((info) => getGroupKey(info) === groupKey));
    this.infos = await listWorkspaces();
  }

  private async evictWorkspaces(): Promise<void> {
    this.infos = await listWorkspaces();
    const { supersededIds } = this;
    const selectDeletions = (
      infos: StoredWorkspaceMetadata[],
      openIds: string[],
    ): StoredWorkspaceMetadata[] => {
      const copied = infos.filter(({ id }) => supersededIds.includes(id) && !openIds.includes(id));
      const others = infos.filter((info) => !copied.includes(info));
      return [...copied, ...selectEvictions(others, openIds)];
    };
    if (selectDeletions(this.infos, [this.getCurrentId()]).length > 0) {
      const openIds = await listOpenWorkspaceIds();
      await deleteWorkspaces((infos) => selectDeletions(infos, [...openIds, this.getCurrentId()]));
      this.infos = await listWorkspaces();
    }
    this.supersededIds = this.supersededIds.filter((id) => !supersededIds.includes(id));
  }
}
