<!-- Curves of the two loss terms, and of AUC and AP as in the paper's Figure 3. -->
<script lang="ts">
  import { formatNumber, formatScore } from "../../charts/format";
  import ExtraMetricsChart from "../../charts/line/ExtraMetricsChart.svelte";
  import type { Series } from "../../charts/line/line-plot";
  import LineChart from "../../charts/line/LineChart.svelte";
  import { getThemeColor } from "../../charts/palette";
  import type { Report, StepRecord } from "../../worker/types";

  interface Props {
    records: StepRecord[];
    changeSteps: number[];
    steps: number;
    report: Report;
  }

  const { records, changeSteps, steps, report }: Props = $props();

  const createRankingSeries = (metric: "auc" | "ap"): Series<StepRecord>[] => [
    {
      label: "training",
      color: getThemeColor("training"),
      getValue: (record) => record.train?.[metric],
    },
    {
      label: "validation",
      color: getThemeColor("validation"),
      getValue: (record) => record.validation?.[metric],
    },
  ];
  const reconstructionSeries: Series<StepRecord>[] = [
    {
      label: "",
      color: getThemeColor("reconstruction"),
      getValue: ({ loss }) => loss.reconstruction,
    },
  ];
  const priorSeries: Series<StepRecord>[] = [
    { label: "", color: getThemeColor("normal"), getValue: ({ loss }) => loss.prior },
  ];
  const aucSeries = createRankingSeries("auc");
  const apSeries = createRankingSeries("ap");

  const SCORE_AXIS = { max: 100 };

  let hoveredStep = $state<number>();

  const lossTimeline = $derived({
    records,
    changeSteps,
    maxStep: Math.max(steps, records.length),
    markedStep: undefined,
  });
  const scoreTimeline = $derived({
    ...lossTimeline,
    markedStep: report.unscored ? undefined : report.picked.step,
  });
</script>

<section class="panel" aria-labelledby="curves-title" data-testid="curves">
  <div class="heading">
    <h2 id="curves-title">Training</h2>
    <p class="caption">
      {#if hoveredStep}
        At step {hoveredStep}
      {:else}
        {#if changeSteps.length > 0}<span
            class="mark"
            style:--line="solid {getThemeColor('normal')}"
          >
            changed
          </span>{/if}
        {#if scoreTimeline.markedStep}<span
            class="mark"
            style:--line="dotted {getThemeColor('validation')}"
          >
            picked step
          </span>{/if}
      {/if}
    </p>
  </div>
  <LineChart
    title="Reconstruction loss"
    help="How badly the sample z predicts the training graph. Edges and non-edges weigh half each."
    series={reconstructionSeries}
    timeline={lossTimeline}
    formatValue={formatNumber}
    bind:hoveredStep
  />
  {#if report.prior.name !== "none"}
    <LineChart
      title="Prior term: {report.prior.label}"
      help="β · (summed prior term) / n². {report.prior.help}"
      series={priorSeries}
      timeline={lossTimeline}
      formatValue={formatNumber}
      bind:hoveredStep
    />
  {/if}
  {#if report.curves}
    <ExtraMetricsChart
      spec={report.curves}
      title={report.curves.title}
      timeline={lossTimeline}
      getMetrics={(record) => record.own}
      bind:hoveredStep
    />
  {/if}
  <LineChart
    title="AUC"
    help="The chance that an edge outranks a non-edge. 50 is guessing."
    series={aucSeries}
    timeline={scoreTimeline}
    formatValue={formatScore}
    axis={SCORE_AXIS}
    bind:hoveredStep
  />
  <LineChart
    title="AP"
    help="Average precision: at each edge, the share of edges among the pairs ranked that high."
    series={apSeries}
    timeline={scoreTimeline}
    formatValue={formatScore}
    axis={SCORE_AXIS}
    bind:hoveredStep
  />
</section>

<style>
  .mark {
    margin-left: 10px;
    padding-left: 6px;
    border-left: 2px var(--line);
  }
</style>
