<!-- One line chart for each metric, with one series for each compared run. -->
<script lang="ts">
  import ExtraMetricsChart from "../../charts/line/ExtraMetricsChart.svelte";
  import LineChart from "../../charts/line/LineChart.svelte";
  import { getThemeColor } from "../../charts/palette";
  import type { ComparisonController, ComparisonState } from "../../stores/comparison.svelte";
  import type { PosteriorMetrics } from "../../worker/types";
  import { getComparisonColors, type MetricName, METRICS } from "./metrics";

  const {
    comparison,
    comparisonState,
    metricNames,
  }: {
    comparison: ComparisonController;
    comparisonState: ComparisonState;
    metricNames: MetricName[];
  } = $props();

  let hoveredStep = $state<number>();

  // Joined into strings, which compare equal from frame to frame, so the charts are not recreated.
  const joinedColors = $derived(getComparisonColors(comparisonState).join());
  const joinedTitles = $derived(
    comparisonState.snapshot.reports
      .map((report) => `${report.model.label}, ${report.prior.label}`)
      .join(";"),
  );
  const charts = $derived(
    metricNames.map((name) => ({
      ...METRICS[name],
      series: joinedColors.split(",").map((color, runIndex, { length: runCount }) => ({
        label: "",
        name: `${runIndex + 1}: ${joinedTitles.split(";")[runIndex]}`,
        // For a single run, each loss term has the same color as in the lesson's equations.
        color: runCount === 1 && name !== "rate" ? getThemeColor("reconstruction") : color,
        getValue: (record: PosteriorMetrics[]) => record[runIndex]?.[name],
      })),
    })),
  );
  const timeline = $derived({
    records: comparisonState.records,
    changeSteps: comparison.changeSteps,
    maxStep: Math.max(comparison.steps, comparison.step),
    markedStep: comparison.replayFrame?.step,
  });
</script>

<div class="charts" data-testid="overlaid">
  {#each charts as chart (chart.title)}
    <LineChart
      {...chart}
      {timeline}
      readoutStep={timeline.markedStep}
      bind:hoveredStep
      --title-width="100%"
    />
  {/each}
  {#each comparisonState.snapshot.reports as { curves, model }, runIndex (runIndex)}
    {#if curves}
      <ExtraMetricsChart
        spec={curves}
        title="{model.label}: {curves.title.toLowerCase()}"
        {timeline}
        getMetrics={(record) => record[runIndex]?.extraMetrics}
        bind:hoveredStep
        --title-width="100%"
      />
    {/if}
  {/each}
</div>
