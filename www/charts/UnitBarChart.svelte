<!-- A bar chart with one bar per latent or hidden unit. -->
<script lang="ts">
  import { greatest } from "d3-array";
  import type { Figure } from "./figure/figure";
  import FigureButton from "./figure/FigureButton.svelte";
  import { formatNumber, formatApproximateNumber } from "./format";

  interface Props {
    label: string;
    help: string;
    values: number[];
    /** The lower limit of the axis maximum, so that noise near zero is not magnified. */
    minAxisMax: number;
    color: string;
  }

  const { label, help, values, minAxisMax, color }: Props = $props();

  const extremeValue = $derived(greatest(values, (value) => Math.abs(value)) ?? 0);
  const axisMax = $derived(Math.max(Math.abs(extremeValue), minAxisMax));
  const captionSuffix = $derived(
    formatApproximateNumber(extremeValue) === "0"
      ? ""
      : `, ${extremeValue < 0 ? "min" : "max"} ${formatApproximateNumber(extremeValue)}`,
  );
  const hasNegative = $derived(values.some((value) => value < 0));
  const extendsUpward = $derived(!hasNegative || values.some((value) => value > 0));
  const baselineY = $derived(hasNegative ? (extendsUpward ? 0.5 : 0) : 1);
  const getBarLength = (value: number): number =>
    (Math.abs(value) / axisMax) * (hasNegative && extendsUpward ? 0.5 : 1);

  const createFigure = (): Figure => ({
    mark: "bar",
    labels: { x: "latent unit", y: label },
    rows: values.map((y, x) => ({ x, y })),
  });
</script>

<figure aria-label={label}>
  <figcaption class="caption clipped" title={help}>
    {label}{captionSuffix}
  </figcaption>
  <FigureButton name={label} {createFigure} />
  <svg
    role="img"
    aria-label={label}
    viewBox="0 0 {values.length || 1} 1"
    preserveAspectRatio="none"
    fill={color}
    opacity={extendsUpward ? 1 : 0.45}
  >
    {#each values as value, unit (unit)}
      <rect
        x={unit + 0.1}
        y={value < 0 ? baselineY : baselineY - getBarLength(value)}
        width="0.8"
        height={getBarLength(value)}
      >
        <title>Unit {unit}: {formatNumber(value)}</title>
      </rect>
    {/each}
    <line x2={values.length || 1} y1={baselineY} y2={baselineY} />
  </svg>
</figure>

<style>
  figure {
    position: relative;
    flex: 1;
    min-width: 0;
  }

  figcaption {
    font-size: 11px;
  }

  svg {
    display: block;
    width: 100%;
    height: 28px;
    overflow: visible;
  }

  line {
    stroke: var(--text-muted);
    vector-effect: non-scaling-stroke;
  }
</style>
