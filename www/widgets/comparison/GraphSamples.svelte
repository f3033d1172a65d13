<!-- The observed graph, beside graphs sampled from each run's posterior and prior. -->
<script lang="ts">
  import { formatNumber } from "../../charts/format";
  import { getThemeColor } from "../../charts/palette";
  import GraphThumbnail from "../../charts/scatter/GraphThumbnail.svelte";
  import type { ComparisonController, ComparisonState } from "../../stores/comparison.svelte";
  import type { GraphSampleSet, PositionedGraph } from "../../worker/types";
  import { getComparisonColors } from "./metrics";

  const {
    comparison,
    comparisonState,
    titles,
  }: { comparison: ComparisonController; comparisonState: ComparisonState; titles: string[] } =
    $props();

  const STATISTICS_HELP =
    "A new graph is thinned to about as many edges as the real one. Clustering is the share of two-step paths that close into a triangle.";

  let sampleIndex = $state(0);
  let response = $state.raw<{ state: ComparisonState; samples: GraphSampleSet }>();

  const samples = $derived(response?.state === comparisonState ? response.samples : undefined);
  const colors = $derived(getComparisonColors(comparisonState));

  // Graph layout is too slow to run on every frame, so it waits for training to stop.
  $effect(() => {
    const requestState = comparisonState;
    const requestIndex = sampleIndex;
    if (comparison.playing) return;
    comparison.enqueueRequest(async (engine) => {
      if (comparison.state === requestState)
        response = {
          state: requestState,
          samples: await engine.sampleGraphs(requestState.runSettings.length, requestIndex),
        };
    });
  });

  function formatMissingSampleMessage(runIndex: number): string {
    const report = comparisonState.snapshot.reports[runIndex];
    if (!samples?.runs[runIndex]?.posterior) return "Only the autoencoders can be drawn from.";
    if (report?.prior.name === "none") return "There is no prior to draw from.";
    return "Nothing can be drawn: this prior is improper, not a probability distribution.";
  }
</script>

{#snippet tile(
  title: string,
  graph: PositionedGraph | undefined,
  classes: number[],
  runIndex?: number,
)}
  <figure aria-label={title}>
    <figcaption class="caption">{title}</figcaption>
    {#if graph}
      <GraphThumbnail positions={graph.positions} edges={graph.edges} {classes} />
      <p class="caption" title={STATISTICS_HELP}>
        degree <b>{formatNumber(graph.meanDegree, 2)} ± {formatNumber(graph.degreeStdDev, 2)}</b><br
        />
        clustering <b>{graph.clustering.toFixed(2)}</b>
      </p>
    {:else}
      <p class="caption none">{formatMissingSampleMessage(runIndex ?? 0)}</p>
    {/if}
  </figure>
{/snippet}

{#if samples}
  {const classes = $derived(samples.nodes.map((node) => comparisonState.graph.labels[node] ?? 0))}
  <div class="charts" data-testid="gallery">
    <section style:--color={getThemeColor("text")}>
      <h3>
        Real
        <button
          class="link"
          title="Draw other graphs from the same models."
          onclick={() => sampleIndex++}
        >
          Draw again
        </button>
      </h3>
      {@render tile(
        classes.length < comparisonState.graph.summary.nodes
          ? `A part of ${classes.length} nodes`
          : "The graph",
        samples.observed,
        classes,
      )}
    </section>
    {#each samples.runs as { posterior, prior }, runIndex (runIndex)}
      <section class="pair" style:--color={colors[runIndex]}>
        <h3 class="clipped">{titles[runIndex]}</h3>
        {@render tile("From the posterior", posterior, classes, runIndex)}
        {@render tile(
          "From the prior",
          prior,
          classes.map(() => -1),
          runIndex,
        )}
      </section>
    {/each}
  </div>
{:else}
  <p class="caption waiting">
    {comparison.playing ? "New graphs are drawn when the runs end, or are paused." : "Drawing…"}
  </p>
{/if}

<style>
  section {
    display: grid;
    grid-template: auto minmax(0, 1fr) / none;
    grid-auto-columns: minmax(0, 1fr);
    gap: 0 8px;
  }

  .charts > .pair {
    flex-grow: 2;
  }

  h3 {
    display: flex;
    justify-content: space-between;
    color: var(--color);
    font-size: 12px;
    font-weight: 600;
  }

  .pair h3 {
    grid-column: span 2;
  }

  figure {
    display: flex;
    flex-direction: column;
    white-space: nowrap;
  }

  figure .caption {
    font-size: 11px;
    line-height: 1.3;
  }

  b {
    color: var(--text);
    font-weight: 600;
  }

  .none {
    display: grid;
    flex: 1;
    place-content: center;
    margin-top: 4px;
    padding: 8px;
    border: 1px dashed var(--border-strong);
    border-radius: 8px;
    text-align: center;
    white-space: normal;
  }

  .waiting {
    margin: auto;
  }
</style>
