<!-- The node embedding, projected to two dimensions by PCA, t-SNE or UMAP. -->
<script lang="ts">
  import { Camera } from "../../charts/scatter/camera";
  import { MAX_DRAWN_NODES } from "../../charts/scatter/draw-dots";
  import { type WhatIfOverlay, MAX_DRAWN_EDGES } from "../../charts/scatter/draw-scatter";
  import type { AppStores } from "../../stores/app-stores";
  import { PROJECTIONS } from "../../stores/page-fields";
  import type { GraphView, RunSnapshot } from "../../worker/types";
  import ColorLegend from "./ColorLegend.svelte";
  import { type NodeColors, createNodeColors } from "./node-colors.svelte";
  import NodeScatter from "./NodeScatter.svelte";

  interface Props {
    stores: AppStores;
    graph: GraphView;
    snapshot: RunSnapshot;
    /** The indices of the misclassified nodes. Only the Labels tab passes them. */
    misclassified?: number[];
    overlay?: WhatIfOverlay;
    /** Passed when another view uses the same colors. */
    sharedColors?: NodeColors;
  }

  const { stores, graph, snapshot, misclassified, overlay, sharedColors }: Props = $props();

  const camera = new Camera();
  // svelte-ignore state_referenced_locally
  const nodeColors = sharedColors ?? createNodeColors(() => stores);

  let showsEdges = $state(false);

  const { projection, run, selection } = $derived(stores);
  const method = $derived(
    PROJECTIONS.find(({ name }) => name === stores.settings.values.projection),
  );
  const projectionResult = $derived(method && projection.getResult(method.name));
  const projectedPoints = $derived(
    projectionResult?.positions.length ? projectionResult.positions : undefined,
  );
  const bounds = $derived(camera.updateBounds(snapshot.points, snapshot.step));

  // t-SNE and UMAP take far longer than a training step, so they wait for training to stop.
  $effect(() => {
    if (!method || method.name === "pca" || run.playing || !snapshot) return;
    projection.startProjection(method.name);
    return () => stores.projection.cancelProjection();
  });

  function setColorColumn(key: string): void {
    const isUserAttribute = key.startsWith("attribute");
    stores.whatIf.colorAttribute = isUserAttribute ? key : undefined;
    if (!isUserAttribute) stores.editor.setValue("colour", key);
  }
</script>

<section
  class="panel"
  aria-labelledby="projection-title"
  data-testid="projection"
  data-mapped={projectionResult?.progress === 1 ? projectionResult.method : undefined}
>
  <div class="heading">
    <h2 id="projection-title">Embedding</h2>
    <label class="check" title="Draw the graph's edges between the nodes.">
      <input type="checkbox" bind:checked={showsEdges} /> Edges
    </label>
    <select
      aria-label="Projection"
      title={method?.help}
      value={method?.name}
      onchange={(event) => stores.editor.setValue("projection", event.currentTarget.value)}
    >
      {#each PROJECTIONS as { name, label, help } (name)}<option value={name} title={help}>
          {label}
        </option>{/each}
    </select>
    <select
      aria-label="Colour by"
      title="What the colours stand for."
      value={nodeColors.key}
      onchange={(event) => setColorColumn(event.currentTarget.value)}
    >
      {#each snapshot.columns as { key, label, help } (key)}<option value={key} title={help}>
          By {label}
        </option>{/each}
    </select>
  </div>
  <NodeScatter
    name="embedding"
    {graph}
    {snapshot}
    {selection}
    encoding={nodeColors.encoding}
    points={projectedPoints ?? snapshot.points}
    dataBounds={projectedPoints ? undefined : bounds}
    edges={showsEdges ? graph.edges : undefined}
    crossedNodes={misclassified}
    overlay={projectedPoints ? undefined : overlay}
  >
    {#if projectionResult && projectionResult.progress < 1}
      <p class="progress">
        <progress aria-label={method?.label} value={projectionResult.progress}></progress>
        <button
          class="link"
          title="Go back to PCA."
          onclick={() => stores.editor.setValue("projection", "pca")}
        >
          Cancel
        </button>
      </p>
    {/if}
  </NodeScatter>
  <ColorLegend encoding={nodeColors.encoding} {selection} />
  <p class="caption">
    {#if projectedPoints}
      {method?.label} of each node's embedding. {method?.help}
    {:else}
      PCA of each node's embedding, showing {Math.round(100 * snapshot.explainedVariance)}% of its
      variance.
      {#if method?.name !== "pca" && run.playing}{method?.label} starts when the run stops.{/if}
    {/if}
    {#if misclassified?.length}A cross is a mistake.{/if}
    {#if nodeColors.key === "block" && !snapshot.blocks}A node's “block” is its largest latent unit.{/if}
    {#if graph.summary.nodes > MAX_DRAWN_NODES}{MAX_DRAWN_NODES} of the nodes are drawn.{/if}
    {#if showsEdges && graph.summary.edges > MAX_DRAWN_EDGES}{MAX_DRAWN_EDGES} of the edges are drawn.{/if}
  </p>
</section>

<style>
  h2 {
    margin-right: auto;
  }

  select {
    width: auto;
    max-width: 120px;
    height: 26px;
    font-size: 12px;
  }

  .progress {
    position: absolute;
    right: 10px;
    bottom: 8px;
    display: flex;
    align-items: center;
    gap: 10px;
  }
</style>
