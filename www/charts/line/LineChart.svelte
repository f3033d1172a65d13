<!-- A line chart whose legend shows each series' value at the hovered or the latest step. -->
<script lang="ts" generics="Row">
  import type { Figure } from "../figure/figure";
  import FigureButton from "../figure/FigureButton.svelte";
  import { type AxisOptions, LinePlot, type Series, type Timeline } from "./line-plot";

  interface Props {
    title: string;
    help: string;
    series: Series<Row>[];
    timeline: Timeline<Row>;
    formatValue: (value: number) => string;
    axis?: AxisOptions;
    /** The step that the legend shows while no step is hovered. Defaults to the latest. */
    readoutStep?: number;
    hoveredStep: number | undefined;
  }

  let {
    title,
    help,
    series,
    timeline,
    formatValue,
    axis,
    readoutStep,
    hoveredStep = $bindable(),
  }: Props = $props();

  let width = $state(0);
  let height = $state(0);
  let plot = $state.raw<LinePlot<Row>>();

  const record = $derived(timeline.records.at((hoveredStep ?? readoutStep ?? 0) - 1));

  function mountPlot(parent: HTMLElement): () => void {
    const newPlot = new LinePlot(parent, series, axis ?? {}, (step) => (hoveredStep = step));
    plot = newPlot;
    return () => newPlot.destroyChart();
  }

  function createFigure(): Figure {
    const seriesNames = series.map(({ label, name }, index) => name || label || String(index + 1));
    const rows = series.flatMap(({ getValue }, index) =>
      timeline.records.map((record, step) => ({
        color: seriesNames[index],
        x: step + 1,
        y: getValue(record) ?? NaN,
      })),
    );
    return {
      mark: "line",
      labels: { ...(series.length > 1 && { color: "curve" }), x: "step", y: title },
      rows: rows.filter(({ y }) => !Number.isNaN(y)),
      colors: new Map(series.map(({ color }, index) => [seriesNames[index] ?? "", color])),
    };
  }

  $effect(() => plot?.resizeChart(width, height));
  $effect(() => plot?.drawTimeline(timeline));
</script>

<figure aria-label={title}>
  <figcaption>
    <h3 title={help}>{title}</h3>
    {#each series as { label, color, getValue }, index (index)}
      {const value = $derived(record && getValue(record))}
      {#if value !== undefined && label !== undefined}
        <span class="key" style:--color={color}>
          {label}
          <output aria-live="off">{formatValue(value)}</output>
        </span>
      {/if}
    {/each}
  </figcaption>
  <div class="plot" bind:clientWidth={width} bind:clientHeight={height} {@attach mountPlot}></div>
  <FigureButton name={title} {createFigure} --top="auto" --bottom="24px" />
</figure>

<style>
  figure {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }

  figcaption {
    display: flex;
    flex-wrap: wrap;
    gap: 0 10px;
    white-space: nowrap;
  }

  h3 {
    flex: 1 0 var(--title-width, auto);
    font-size: 12px;
    font-weight: 600;
  }

  output {
    color: var(--text);
  }

  .plot {
    flex: 1;
    min-height: 0;
    margin-right: -10px;
    overflow: hidden;
  }
</style>
