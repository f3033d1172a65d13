// Link predictions of a finished run. They are computed only on request.

import type { EngineClient } from "../worker/pool";
import type { LinkExplanation, RankedLinks, ScoredLink } from "../worker/types";
import { JobRunner, runJobInTimeSlices } from "./job-runner.svelte";
import type { RunQuery } from "./run.svelte";

const INITIAL_LINK_LIMIT = 100;

export type LinkKind = "missing" | "spurious";

export class LinkPredictionStore {
  /** Whether the refit on all edges is complete, so that links can be ranked. */
  isReady = $state(false);
  /** The node whose links are listed. Undefined for the whole graph. */
  node = $state<number>();
  kind = $state<LinkKind>("missing");
  /**
   * Each list has up to `limit + 1` links. The extra link is hidden, and indicates that more exist.
   */
  lists = $state.raw<RankedLinks>();
  limit = $state(INITIAL_LINK_LIMIT);
  explanation = $state.raw<LinkExplanation>();
  /** The displayed links. */
  readonly links: ScoredLink[] = $derived(this.lists?.[this.kind].slice(0, this.limit) ?? []);
  readonly hasMoreLinks = $derived((this.lists?.[this.kind].length ?? 0) > this.limit);

  private readonly refit = new JobRunner((error) => this.onError(error));
  private isStarted = false;
  private cachedGraphLists: RankedLinks | undefined;

  /**
   * `queryEngine` rejects with `CancelledError` once the run has changed, and `onError` ignores
   * that.
   */
  constructor(
    private readonly queryEngine: RunQuery,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** The progress of the refit, from 0 to 1. */
  get progress(): number {
    return this.refit.progress;
  }

  startRefit(): void {
    if (this.isStarted) return;
    this.isStarted = true;
    void this.refit.runJob(async ({ signal, setProgress }) => {
      await this.queryEngine((engine) => engine.startRefit());
      await runJobInTimeSlices(
        (milliseconds) => this.queryEngine((engine) => engine.advanceRefit(milliseconds)),
        signal,
        setProgress,
      );
      this.isReady = true;
    });
  }

  loadLinks(node: number | undefined): void {
    this.enqueueRequest(async (engine) => {
      if (this.lists && node === this.node) return;
      const rankLinks = (): Promise<RankedLinks> => engine.rankLinks(node, INITIAL_LINK_LIMIT + 1);
      this.lists =
        node === undefined ? (this.cachedGraphLists ??= await rankLinks()) : await rankLinks();
      this.node = node;
      this.limit = INITIAL_LINK_LIMIT;
      await this.explainListedPair(engine);
    });
  }

  setKind(kind: LinkKind): void {
    this.kind = kind;
    this.enqueueRequest((engine) => this.explainListedPair(engine));
  }

  loadMoreLinks(): void {
    this.enqueueRequest(async (engine) => {
      const limit = 2 * this.limit;
      this.lists = await engine.rankLinks(this.node, limit + 1);
      this.limit = limit;
    });
  }

  /** Returns the displayed links as a file in `format`. */
  exportLinks(format: string): Promise<Blob> {
    return this.queryEngine((engine) =>
      engine.exportLinks(format, this.node, this.limit, this.kind === "spurious"),
    );
  }

  /** Whether `explanation` is of the pair `nodes`, in either order. */
  isExplained(nodes: readonly number[]): boolean {
    return nodes.every((node) => this.explanation?.link.nodes.includes(node));
  }

  explainPair([first, second]: readonly [number, number]): void {
    this.enqueueRequest(async (engine) => {
      this.explanation = await engine.explainPair(first, second);
    });
  }

  /** Keeps the explained pair if it is among `links`, and otherwise explains the first link. */
  private async explainListedPair(engine: EngineClient): Promise<void> {
    const link = this.links.find(({ nodes }) => this.isExplained(nodes)) ?? this.links[0];
    this.explanation = link && (await engine.explainPair(...link.nodes));
  }

  private enqueueRequest(request: (engine: EngineClient) => Promise<void>): void {
    this.queryEngine(request).catch(this.onError);
  }
}
