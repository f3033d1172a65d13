// A t-SNE or UMAP projection of the run's embedding, computed in a dedicated worker.

import { proxy } from "comlink";
import { withEngine } from "../worker/pool";
import type { RunSnapshot } from "../worker/types";
import { JobRunner } from "./job-runner.svelte";
import type { RunController } from "./run.svelte";

/** Caps the progress of intermediate results, because a progress of 1 marks the final result. */
const MAX_INTERMEDIATE_PROGRESS = 0.99;

interface Projection {
  /** The snapshot whose embedding is projected. */
  snapshot: RunSnapshot;
  method: string;
  /** The completed fraction of the projection, from 0 to 1. */
  progress: number;
  /** x and y for each node. Empty until the first iteration. */
  positions: Float32Array;
}

export class ProjectionStore {
  private projection = $state.raw<Projection>();
  private readonly job: JobRunner;

  constructor(
    private readonly run: RunController,
    onError: (error: unknown) => void,
  ) {
    this.job = new JobRunner((error) => {
      this.projection = undefined;
      onError(error);
    });
  }

  /** The projection of the run's current snapshot by `method`, if one has been started. */
  getResult(method: string): Projection | undefined {
    const { projection } = this;
    const isCurrent = projection?.method === method && projection.snapshot === this.run.snapshot;
    return isCurrent ? projection : undefined;
  }

  startProjection(method: string): void {
    this.run.enqueueTask(async () => {
      const { snapshot, graph, engine } = this.run;
      if (!snapshot || !graph || this.getResult(method)) return;
      const embedding = await engine.getEmbedding();
      this.projection = { snapshot, method, progress: 0, positions: new Float32Array() };
      void this.computeProjection(this.projection, embedding, graph.summary.nodes);
    });
  }

  /** Cancels a running projection. A finished projection is retained. */
  cancelProjection(): void {
    this.job.cancelJob();
    if (this.projection?.progress !== 1) this.projection = undefined;
  }

  private computeProjection(
    initial: Projection,
    embedding: Float32Array,
    nodeCount: number,
  ): Promise<void> {
    return this.job.runJob(({ signal }) =>
      withEngine(signal, async (engine) => {
        const setResult = (progress: number, positions: Float32Array): void => {
          if (!signal.aborted) this.projection = { ...initial, progress, positions };
        };
        const listener = proxy((progress: number, positions: Float32Array) =>
          setResult(MAX_INTERMEDIATE_PROGRESS * progress, positions),
        );
        await engine.loadCore();
        const { method } = initial;
        setResult(1, await engine.computeProjection(method, embedding, nodeCount, listener));
      }),
    );
  }
}
