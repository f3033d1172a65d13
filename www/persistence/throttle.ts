/** Runs a task on request, in a later event-loop task, and never concurrently with itself. */
export class Throttle {
  private isRequested = false;
  private isRunning = false;
  private lastEndTime = -Infinity;
  private lastCost = 0;
  private scheduled: { timer: ReturnType<typeof setTimeout>; time: number } | undefined;

  /**
   * `task` must not reject, and may return its cost in milliseconds. `getInterval` maps the last
   * cost to the minimum time between the end of one run and the start of the next.
   */
  constructor(
    private readonly task: () => Promise<unknown>,
    private readonly getInterval: (cost: number) => number,
  ) {}

  requestRun(): void {
    this.isRequested = true;
    const time = this.lastEndTime + this.getInterval(this.lastCost);
    if (this.isRunning || (this.scheduled && this.scheduled.time <= time)) return;
    clearTimeout(this.scheduled?.timer);
    const delay = Math.max(time - performance.now(), 0);
    this.scheduled = { timer: setTimeout(() => void this.runTask(), delay), time };
  }

  /** Starts a new interval now, as if a run of no cost had just ended. */
  resetInterval(): void {
    this.lastEndTime = performance.now();
    this.lastCost = 0;
  }

  private async runTask(): Promise<void> {
    this.isRequested = false;
    this.isRunning = true;
    this.scheduled = undefined;
    const cost = await this.task();
    this.lastEndTime = performance.now();
    this.lastCost = typeof cost === "number" ? cost : 0;
    this.isRunning = false;
    if (this.isRequested) this.requestRun();
  }
}
