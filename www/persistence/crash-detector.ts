// Detects that the tab's previous page crashed while computing, so that its run is not replayed.

import { listOpenWorkspaceIds, acquireWorkspaceId } from "./open-tabs";
import { getSessionItem, setSessionItem } from "./tab-session";
import { createId } from "./workspace";

/**
 * The page stays marked as busy this long after computing, as rendering can also exhaust memory.
 */
const BUSY_GRACE_MILLISECONDS = 2000;

export class CrashDetector {
  private readonly previousPage = getSessionItem("page");
  private readonly page = { id: createId(), isBusy: true };
  private isUnloaded = false;
  private idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    acquireWorkspaceId(this.page.id);
    this.writeMarker();
    for (const type of ["pagehide", "pageshow"]) {
      addEventListener(type, () => {
        this.isUnloaded = type === "pagehide";
        this.writeMarker();
      });
    }
  }

  /** False in a tab that was duplicated, discarded or crashed. */
  get wasUnloadedCleanly(): boolean {
    return !this.previousPage;
  }

  /**
   * Whether `previousPage.isBusy` is set and no open page has `previousPage.id`. A duplicated tab
   * also inherits `isBusy`, but the original page is then still open.
   */
  async hasCrashed(): Promise<boolean> {
    const { previousPage } = this;
    return !!previousPage?.isBusy && !(await listOpenWorkspaceIds()).includes(previousPage.id);
  }

  setBusyFlag(isBusy: boolean): void {
    clearTimeout(this.idleTimer);
    const updateBusyMarker = (): void => {
      if (this.page.isBusy === isBusy) return;
      this.page.isBusy = isBusy;
      this.writeMarker();
    };
    if (isBusy) updateBusyMarker();
    else this.idleTimer = setTimeout(updateBusyMarker, BUSY_GRACE_MILLISECONDS);
  }

  private writeMarker(): void {
    setSessionItem("page", this.isUnloaded ? undefined : this.page);
  }
}
