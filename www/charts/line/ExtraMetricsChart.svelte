<!-- A line chart of model-specific metrics, such as a discriminator's loss. -->
<script lang="ts" generics="Row">
  import { range } from "d3-array";
  import type { ExtraMetricsSpec } from "../../worker/types";
  import { formatApproximateNumber } from "../format";
  import { getCategoryColor } from "../palette";
  import type { Timeline } from "./line-plot";
  import LineChart from "./LineChart.svelte";

  interface Props {
    spec: ExtraMetricsSpec;
    title: string;
    timeline: Timeline<Row>;
    getMetrics: (record: Row) => number[] | undefined;
    hoveredStep: number | undefined;
  }

  let { spec, title, timeline, getMetrics, hoveredStep = $bindable() }: Props = $props();

  const AXIS = { startsAtZero: true };

  // Primitives compare equal from frame to frame, so the chart is not recreated.
  const joinedLabels = $derived(spec.labels.join());
  const seriesCount = $derived(
    (timeline.records[0] && getMetrics(timeline.records[0])?.length) ?? 0,
  );
  const series = $derived(
    range(seriesCount).map((index) => ({
      label: joinedLabels ? joinedLabels.split(",")[index] : undefined,
      color: getCategoryColor(index),
      getValue: (record: Row) => getMetrics(record)?.[index],
    })),
  );
</script>

<LineChart
  {title}
  help={spec.help}
  {series}
  {timeline}
  formatValue={formatApproximateNumber}
  axis={AXIS}
  bind:hoveredStep
/>
