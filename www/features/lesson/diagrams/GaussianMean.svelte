<!-- Section 4.6 of the paper: the posterior of a Gaussian mean, with draggable samples. -->
<script lang="ts">
  import { range } from "d3-array";
  import { scaleLinear } from "d3-scale";
  import Axes from "../../../charts/Axes.svelte";
  import { formatNumber } from "../../../charts/format";
  import { getThemeColor } from "../../../charts/palette";
  import type { MeanEstimates, Normal } from "../../../worker/types";
  import type { ChapterSession } from "../chapter-session.svelte";
  import { GAUSSIAN_EXAMPLE } from "../chapter-settings";
  import { getMeanEstimatePlaceholders } from "../placeholders";

  const { session }: { session: ChapterSession } = $props();

  const X_MIN = -4;
  const X_MAX = 6;
  const MAX_SAMPLES = 30;
  const POSTERIOR_COLOR = getThemeColor("jeffreys");

  let width = $state(0);
  let height = $state(0);
  let samples = $state([...GAUSSIAN_EXAMPLE.samples]);
  let logPriorSigma = $state(0);
  let estimates = $state.raw<MeanEstimates>();

  const prior = $derived({ mean: 0, sigma: 10 ** logPriorSigma });
  const isEditable = $derived(session.result !== undefined);
  const curves = $derived(
    [
      { label: "Prior", color: getThemeColor("normal"), normal: prior },
      {
        label: "Samples alone",
        color: getThemeColor("reconstruction"),
        normal: estimates?.likelihood,
      },
      {
        label: "Posterior",
        color: POSTERIOR_COLOR,
        normal: isEditable ? estimates?.posterior : undefined,
      },
    ].flatMap(({ normal, ...style }) => (normal ? { ...style, ...normal } : [])),
  );
  const getDensity = ({ mean, sigma }: Normal, value: number): number =>
    Math.exp(-0.5 * ((value - mean) / sigma) ** 2) / sigma;
  const baselineY = $derived(height - 64);
  const xScale = $derived(scaleLinear([X_MIN, X_MAX], [14, width - 14]).clamp(true));
  const yScale = $derived(
    scaleLinear([0, Math.max(1.6, ...curves.map((curve) => 1 / curve.sigma))], [baselineY, 30]),
  );
  const formatCurvePoints = (normal: Normal): string =>
    range(X_MIN, X_MAX + 0.01, 0.02)
      .map((value) => `${xScale(value)},${yScale(getDensity(normal, value))}`)
      .join(" ");

  $effect(() => {
    const sampleValues = [...samples];
    const currentPrior = prior;
    session.comparison.enqueueRequest(async (engine) => {
      estimates = await engine.estimateMean(sampleValues, GAUSSIAN_EXAMPLE.noise, currentPrior);
      session.diagramValues = { ...getMeanEstimatePlaceholders(sampleValues, estimates), step: 0 };
    });
  });

  function dragSample(event: PointerEvent & { currentTarget: SVGElement }, index: number): void {
    if (!isEditable || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const left = event.currentTarget.ownerSVGElement?.getBoundingClientRect().left ?? 0;
    samples[index] = xScale.invert(event.clientX - left);
  }

  function handleSampleKeydown({ key }: KeyboardEvent, index: number): void {
    const delta = { ArrowLeft: -0.1, ArrowRight: 0.1 }[key];
    if (isEditable && delta) samples[index] = xScale.invert(xScale((samples[index] ?? 0) + delta));
  }

  /** Adds a sample near the sample mean. Golden ratio offsets never repeat a position. */
  function addSample(): void {
    samples.push((estimates?.likelihood.mean ?? 0) + 3 * (((samples.length * 0.618) % 1) - 0.5));
  }
</script>

<fieldset disabled={!isEditable}>
  <label title="How far from 0 the prior expects the mean to be. The wider, the less it says.">
    <span>Prior width σ₀ = <b>{formatNumber(prior.sigma, 2)}</b></span>
    <input type="range" min="-0.7" max="2" step="0.1" bind:value={logPriorSigma} />
  </label>
  <button
    class="link"
    title="One more measurement, near the others."
    disabled={samples.length >= MAX_SAMPLES}
    onclick={addSample}
  >
    Add a sample
  </button>
  <button
    class="link"
    title="One measurement fewer."
    disabled={samples.length <= 1}
    onclick={() => samples.pop()}
  >
    Remove one
  </button>
</fieldset>
<div bind:clientWidth={width} bind:clientHeight={height}>
  <svg {width} {height} role="group" aria-label="Beliefs about the mean">
    <Axes
      x={{ scale: xScale, ticks: xScale.ticks(10), formatTick: formatNumber }}
      y={{ scale: yScale, ticks: [], formatTick: formatNumber }}
    />
    {#each curves as curve, index (curve.label)}
      <g color={curve.color}>
        <polygon
          points="{xScale(X_MIN)},{baselineY} {formatCurvePoints(curve)} {xScale(
            X_MAX,
          )},{baselineY}"
        />
        <line
          x1={xScale(curve.mean)}
          x2={xScale(curve.mean)}
          y1={baselineY}
          y2={yScale(1 / curve.sigma)}
        />
        <text x="14" y={24 + 24 * index}>
          {curve.label}: {formatNumber(curve.mean, 2)} ± {formatNumber(curve.sigma, 2)}
        </text>
      </g>
    {/each}
    {#each samples as sample, index (index)}
      <circle
        class={{ draggable: isEditable }}
        cx={xScale(sample)}
        cy={baselineY + 36}
        r="9"
        fill={getThemeColor("reconstruction")}
        role="slider"
        tabindex="0"
        aria-label="Sample {index + 1}"
        aria-valuemin={X_MIN}
        aria-valuemax={X_MAX}
        aria-valuenow={sample}
        onpointerdown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onpointermove={(event) => dragSample(event, index)}
        onkeydown={(event) => handleSampleKeydown(event, index)}
      />
    {/each}
    <text class="note" x="14" y={baselineY + 40} color={getThemeColor("text")}>
      {isEditable ? "Drag the samples:" : "The samples:"}
    </text>
  </svg>
</div>

<style>
  fieldset {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 24px;
    margin: 8px 0 0;
    padding: 0 14px;
    border: 0;
  }

  label {
    display: flex;
    flex: 0 1 420px;
    align-items: center;
  }

  label span {
    width: 150px;
  }

  input {
    flex: 1;
    min-width: 0;
  }

  div {
    position: relative;
    flex: 1;
    min-height: 340px;
  }

  svg {
    position: absolute;
    user-select: none;
  }

  polygon {
    fill: currentColor;
    fill-opacity: 0.12;
    stroke: currentColor;
    stroke-width: 1.8;
  }

  line {
    stroke: currentColor;
    stroke-dasharray: 3 3;
  }

  text {
    fill: currentColor;
    font-size: 15px;
    font-weight: 600;
  }

  .note {
    font-size: 13px;
    font-weight: 400;
    pointer-events: none;
  }

  circle {
    stroke: var(--background);
    stroke-width: 2;
    touch-action: none;
  }

  .draggable {
    cursor: grab;
  }
</style>
