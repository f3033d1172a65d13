<!-- One column for each compared run, all drawn at the same scale. -->
<script lang="ts">
  import { max } from "d3-array";
  import type { Snippet } from "svelte";
  import { formatNumber, formatScore } from "../../charts/format";
  import UnitBarChart from "../../charts/UnitBarChart.svelte";
  import type { ComparisonState } from "../../stores/comparison.svelte";
  import type { Frame, RunFrame } from "../../worker/types";
  import { getComparisonColors, METRICS } from "./metrics";
  import PosteriorPlot from "./PosteriorPlot.svelte";
  import RunBlockMatrix from "./RunBlockMatrix.svelte";

  interface Props {
    comparisonState: ComparisonState;
    frame: Frame;
    plotKind: "embedding" | "pi";
    showsUnits: boolean;
    selection?: ReadonlySet<number>;
    /** Renders the header of a run's column. */
    heading: Snippet<[runIndex: number, runFrame: RunFrame]>;
  }

  const { comparisonState, frame, plotKind, showsUnits, selection, heading }: Props = $props();

  let hoveredIndex = $state<number>();

  const colors = $derived(getComparisonColors(comparisonState));
  // The variance charts share an axis. The prior terms differ too much in magnitude to share one.
  const maxVariance = $derived(
    max(frame.runs, ({ latentStats }) => max(latentStats.variance)) ?? 0,
  );
</script>

<div class="columns">
  {#each frame.runs as runFrame, runIndex (runIndex)}
    {const { metrics } = $derived(runFrame)}
    {const [color, report] = $derived([
      colors[runIndex] ?? "",
      comparisonState.snapshot.reports[runIndex],
    ])}
    <section class="panel" data-testid="lane" style:--color={color} aria-label="Run {runIndex + 1}">
      <div class="top">{@render heading(runIndex, runFrame)}</div>
      {#if plotKind === "pi"}
        <RunBlockMatrix
          pi={runFrame.pi}
          isRateMatrix={report?.rates ?? false}
          summary={comparisonState.graph.summary}
        />
      {:else}
        <PosteriorPlot {comparisonState} {runFrame} selectedNodes={selection} bind:hoveredIndex />
      {/if}
      <p class="caption metrics">
        <span title={METRICS.auc.help}>
          AUC <b data-testid="auc">{formatScore(frame.step > 0 ? metrics.auc : undefined)}</b>
        </span>
        {#if plotKind === "embedding"}
          <span title={METRICS.active.help}>
            <b data-testid="active">{metrics.active}</b> of {runFrame.latentStats.variance.length} active
          </span>
          <span title="The geometric mean of σ: how unsure of a node's place the model is.">
            σ <b>
              {metrics.logSigma === undefined ? "–" : formatNumber(Math.exp(metrics.logSigma), 2)}
            </b>
          </span>
        {/if}
      </p>
      {#if showsUnits && plotKind === "embedding"}
        <div class="units">
          <UnitBarChart
            label="Variance of μ"
            help="How much each latent unit varies over the nodes. One that does not says nothing."
            values={runFrame.latentStats.variance}
            minAxisMax={Math.max(maxVariance, 0.2)}
            {color}
          />
          <UnitBarChart
            label="Prior term"
            help="What each latent unit adds to the prior's term, for an average node."
            values={runFrame.latentStats.penalty}
            minAxisMax={1}
            {color}
          />
        </div>
      {/if}
    </section>
  {/each}
</div>

<style>
  .columns {
    display: grid;
    flex: 1;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    grid-template-rows: minmax(0, 1fr);
    gap: 18px;
    min-height: 0;
  }

  section {
    gap: 5px;
  }

  .top {
    padding-top: 5px;
    border-top: 3px solid var(--color);
  }

  .metrics {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 0 6px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  b {
    color: var(--text);
    font-size: 14px;
    font-weight: 600;
  }

  .units {
    display: flex;
    gap: 12px;
  }

  @media (max-width: 760px) {
    .columns {
      flex: none;
      grid-auto-flow: row;
      grid-template-rows: none;
      grid-auto-rows: 360px;
    }
  }
</style>
