// A reactive query on the run, which is repeated as the run trains.

import { untrack } from "svelte";
import { getErrorMessage } from "../worker/errors";
import type { EngineClient } from "../worker/pool";
import type { GraphView } from "../worker/types";
import type { RunController } from "./run.svelte";

/** Undefined means that there is nothing to query. */
type QueryFunction<T> = ((engine: EngineClient) => Promise<T>) | undefined;

/** While the run is playing, the interval between queries is this multiple of their duration. */
const THROTTLE_FACTOR = 20;
const MIN_INTERVAL_MILLISECONDS = 250;

/** Construct during a component's initialization. Updates stop when the component is destroyed. */
export class ThrottledQuery<T> {
  private latest = $state.raw<{ graph?: GraphView; value?: T; errorMessage?: string }>({});
  private isQueued = false;
  private nextAllowedTime = 0;

  constructor(
    private readonly getRun: () => RunController,
    getQuery: () => QueryFunction<T>,
  ) {
    const query = $derived(getQuery());
    let lastQuery: QueryFunction<T>;
    $effect(() => {
      const { snapshot, playing } = getRun();
      const isThrottled =
        query === lastQuery && playing && performance.now() < this.nextAllowedTime;
      lastQuery = query;
      if (!query) this.latest = {};
      else if (snapshot && !isThrottled) untrack(() => this.enqueueQuery(() => lastQuery));
    });
  }

  /** Undefined until there is a result for the open graph. */
  get value(): T | undefined {
    return this.latest.graph === this.getRun().graph ? this.latest.value : undefined;
  }

  get errorMessage(): string | undefined {
    return this.latest.graph === this.getRun().graph ? this.latest.errorMessage : undefined;
  }

  /** `getQuery` is read when the task starts, so only the latest of several queries is sent. */
  private enqueueQuery(getQuery: () => QueryFunction<T>): void {
    if (this.isQueued) return;
    this.isQueued = true;
    const run = this.getRun();
    const sendQuery = async (engine: EngineClient): Promise<void> => {
      const startTime = performance.now();
      const { graph } = run;
      this.isQueued = false;
      const value = await getQuery()?.(engine);
      this.latest = getQuery() ? { graph, value } : {};
      const now = performance.now();
      this.nextAllowedTime =
        now + Math.max(THROTTLE_FACTOR * (now - startTime), MIN_INTERVAL_MILLISECONDS);
    };
    run.queryEngine(sendQuery).catch((error: unknown) => {
      this.latest = { graph: run.graph, errorMessage: getErrorMessage(error) };
    });
  }
}
