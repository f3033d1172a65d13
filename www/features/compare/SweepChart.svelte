<!-- One metric of a sweep: its mean and standard deviation over the seeds. -->
<script lang="ts">
  import { extent, group } from "d3-array";
  import { scaleLinear, scaleLog } from "d3-scale";
  import Axes from "../../charts/Axes.svelte";
  import type { Figure } from "../../charts/figure/figure";
  import FigureButton from "../../charts/figure/FigureButton.svelte";
  import { formatNumber } from "../../charts/format";
  import { getPriorColor } from "../../charts/palette";
  import type { MetricSpec } from "../../widgets/comparison/metrics";
  import type { SweepPoint } from "../../worker/types";

  interface Props {
    points: SweepPoint[];
    metricName: "auc" | "active" | "reconstruction";
    metric: MetricSpec;
    xVariable: "beta" | "rate";
    onopen: (point: SweepPoint) => void;
  }

  const { points, metricName, metric, xVariable, onopen }: Props = $props();

  let width = $state(0);
  let height = $state(0);

  const dataPoints = $derived(
    points.flatMap((point) => {
      const xValue = xVariable === "beta" ? point.beta : point.rate?.mean;
      const statistics = point[metricName];
      if (xValue === undefined || !statistics) return [];
      const { mean, deviation: stdDev } = statistics;
      return {
        point,
        xValue,
        mean,
        stdDev,
        low: Math.max(mean - stdDev, 0),
        high: Math.min(mean + stdDev, metric.axis.max ?? Infinity),
      };
    }),
  );
  const getDomain = (values: number[]): number[] => extent(values).map((bound) => bound ?? 1);
  const xScale = $derived(
    (xVariable === "beta" ? scaleLog() : scaleLinear())
      .domain(getDomain(dataPoints.map(({ xValue }) => xValue)))
      .range([42, width - 16]),
  );
  const [yMin = 0, yMax = 1] = $derived(
    getDomain(dataPoints.flatMap(({ low, high }) => [low, high])),
  );
  // A prior that makes σ dominate z can raise the loss a thousandfold.
  const isLogY = $derived(metricName === "reconstruction" && yMax > 10 * yMin);
  const yScale = $derived(
    isLogY
      ? scaleLog()
          .domain([yMin, yMax])
          .range([height - 22, 8])
      : scaleLinear([metric.axis.startsAtZero ? 0 : yMin, yMax], [height - 22, 8]).nice(4),
  );
  const filterPowersOfTen = (ticks: number[]): number[] =>
    ticks.filter((tick) => Math.log10(tick) % 1 === 0);

  const createFigure = (): Figure => ({
    mark: "line",
    labels: {
      color: "prior",
      x: xVariable === "beta" ? "β" : "rate (KL)",
      y: metric.title,
      low: "− s.d.",
      high: "+ s.d.",
    },
    rows: dataPoints.map(({ point, xValue, mean, low, high }) => ({
      color: point.prior,
      x: xValue,
      y: mean,
      low,
      high,
    })),
    colors: new Map(dataPoints.map(({ point }) => [point.prior, getPriorColor(point.prior)])),
    logarithmic: { x: xVariable === "beta", y: isLogY },
  });
</script>

<figure aria-label={metric.title}>
  <h3 title={metric.help}>{metric.title}{xVariable === "beta" ? " against β" : ""}</h3>
  <div bind:clientWidth={width} bind:clientHeight={height}>
    {#if dataPoints.length > 0}
      <svg {width} {height}>
        <Axes
          x={{
            scale: xScale,
            ticks: xVariable === "beta" ? filterPowersOfTen(xScale.ticks()) : xScale.ticks(4),
            formatTick: formatNumber,
          }}
          y={{
            scale: yScale,
            ticks: isLogY ? filterPowersOfTen(yScale.ticks()) : yScale.ticks(4),
            formatTick: formatNumber,
          }}
        />
        {#each group(dataPoints, ({ point }) => point.prior) as [prior, priorPoints] (prior)}
          {const formatCoordinates = (key: "low" | "mean" | "high"): string[] =>
            priorPoints.map((dataPoint) => `${xScale(dataPoint.xValue)},${yScale(dataPoint[key])}`)}
          <g color={getPriorColor(prior)}>
            <polygon
              points={[...formatCoordinates("low"), ...formatCoordinates("high").reverse()].join(
                " ",
              )}
            />
            <polyline points={formatCoordinates("mean").join(" ")} />
            {#each priorPoints as { point, xValue, mean, stdDev } (point.beta)}
              {const text = $derived(
                `${prior}, β = ${point.beta}: ${metric.formatValue(mean)} ± ${formatNumber(stdDev, 2)}`,
              )}
              <circle
                cx={xScale(xValue)}
                cy={yScale(mean)}
                r="3"
                role="button"
                tabindex="0"
                aria-label={text}
                onclick={() => onopen(point)}
                onkeydown={(event) => event.key === "Enter" && onopen(point)}
              >
                <title>{text}</title>
              </circle>
            {/each}
          </g>
        {/each}
      </svg>
      <FigureButton name={metric.title} {createFigure} />
    {:else}
      <p class="caption">This graph or model has no such figure.</p>
    {/if}
  </div>
</figure>

<style>
  figure {
    display: flex;
    flex-direction: column;
  }

  h3 {
    font-size: 12px;
    font-weight: 600;
  }

  div {
    position: relative;
    flex: 1;
  }

  svg {
    position: absolute;
  }

  polygon {
    fill: currentColor;
    opacity: 0.15;
    pointer-events: none;
  }

  polyline {
    fill: none;
    stroke: currentColor;
    stroke-width: 1.6;
    pointer-events: none;
  }

  circle {
    fill: currentColor;
    stroke: transparent;
    stroke-width: 5;
    cursor: pointer;
  }

  circle:hover {
    stroke: currentColor;
  }
</style>
