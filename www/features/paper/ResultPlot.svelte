<!-- One panel of a reproduced figure: a line chart by step, or a scatter plot. -->
<script lang="ts">
  import { formatScore } from "../../charts/format";
  import LineChart from "../../charts/line/LineChart.svelte";
  import { getThemeColor } from "../../charts/palette";
  import GraphThumbnail from "../../charts/scatter/GraphThumbnail.svelte";
  import type { Plot } from "../../worker/types";

  const { plot }: { plot: Plot } = $props();

  const SERIES = [getThemeColor("training"), getThemeColor("validation")].map((color, index) => ({
    label: index === 0 ? "training" : "validation",
    color,
    getValue: (record: number[]) => record[index],
  }));
  const SCORE_AXIS = { max: 100 };

  let hoveredStep = $state<number>();
</script>

<div class="panel">
  {#if plot.joined}
    {const records = $derived(
      plot.series[0]?.points.map((_, step) =>
        plot.series.map((series) => series.points[step]?.[1] ?? NaN),
      ) ?? [],
    )}
    <LineChart
      title={plot.title}
      help="By step."
      series={SERIES}
      timeline={{ records, maxStep: records.length || 1, changeSteps: [], markedStep: undefined }}
      formatValue={formatScore}
      axis={SCORE_AXIS}
      bind:hoveredStep
      --title-width="100%"
    />
  {:else}
    <h3>{plot.title}</h3>
    <GraphThumbnail
      positions={Float32Array.from(plot.series.flatMap((series) => series.points.flat()))}
      edges={[]}
      classes={plot.series.flatMap((series) => series.points.map(() => Number(series.label)))}
    />
  {/if}
</div>

<style>
  div {
    gap: 2px;
    height: 236px;
  }

  h3 {
    font-size: 12px;
    font-weight: 600;
  }
</style>
