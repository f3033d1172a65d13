// Writes the URL hash to the session history, within the browsers' rate limits.

/**
 * A token bucket. WebKit throws after 100 history writes in 10 s (30 s in older releases), and
 * these values allow at most 95 in 30 s.
 */
const MAX_TOKEN_COUNT = 20;
const TOKEN_INTERVAL_MILLISECONDS = 400;

/** The `history.state` of an entry that the page wrote. */
interface EntryState {
  /** Shared by all entries that descend from one opened link. */
  linkId: number;
}

const getEntryLinkId = (): number | undefined => (history.state as EntryState | null)?.linkId;

export class UrlHistory {
  private tokenCount = MAX_TOKEN_COUNT;
  private linkId = getEntryLinkId() ?? Math.random();
  /** `location.hash` as last written or accepted. Any other value is an unhandled navigation. */
  private knownHash = location.hash;
  /** The route of the last write. Undefined after a navigation, whose entry is replaced. */
  private currentRoute: string | undefined;
  private pendingWrite: { hash: string; isNewEntry: boolean } | undefined;

  /** The hash of the current settings. `location.hash` lags it while writes are throttled. */
  get hash(): string {
    return this.pendingWrite?.hash ?? location.hash;
  }

  /** Whether the active history entry descends from the link that is open. */
  get isEntryOfCurrentLink(): boolean {
    return getEntryLinkId() === this.linkId;
  }

  /** Pushes an entry if `route` differs from the last write's, and otherwise replaces the entry. */
  writeEntry(hash: string, route: string): void {
    const isNewEntry = this.pendingWrite?.isNewEntry || route !== (this.currentRoute ?? route);
    this.currentRoute = route;
    this.pendingWrite = { hash, isNewEntry };
    this.flushPendingWrite();
  }

  /** Resumes writing after a `hashchange`, and discards the write meant for the previous entry. */
  acceptNavigation(isNewLink: boolean): void {
    if (isNewLink) this.linkId = getEntryLinkId() ?? Math.random();
    this.knownHash = location.hash;
    this.currentRoute = this.pendingWrite = undefined;
  }

  private flushPendingWrite(): void {
    if (!this.pendingWrite || this.tokenCount === 0 || location.hash !== this.knownHash) return;
    if (this.tokenCount-- === MAX_TOKEN_COUNT) this.scheduleTokenRefill();
    const { hash, isNewEntry } = this.pendingWrite;
    const state: EntryState = { linkId: this.linkId };
    try {
      history[isNewEntry ? "pushState" : "replaceState"](state, "", hash);
    } catch {
      // A sandboxed iframe may throw. The write stays pending, so `this.hash` returns it.
      return;
    }
    this.knownHash = location.hash;
    this.pendingWrite = undefined;
  }

  private scheduleTokenRefill(): void {
    setTimeout(() => {
      const wasThrottled = this.tokenCount === 0;
      if (++this.tokenCount < MAX_TOKEN_COUNT) this.scheduleTokenRefill();
      if (wasThrottled) this.flushPendingWrite();
    }, TOKEN_INTERVAL_MILLISECONDS);
  }
}
