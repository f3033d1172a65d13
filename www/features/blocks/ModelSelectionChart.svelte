<!--
  The description length for each number of blocks, with and without degree correction. A click on a
  point trains that candidate.
-->
<script lang="ts">
  import { extent, max, min } from "d3-array";
  import { scaleLinear, scaleSymlog } from "d3-scale";
  import Axes from "../../charts/Axes.svelte";
  import type { Figure } from "../../charts/figure/figure";
  import FigureButton from "../../charts/figure/FigureButton.svelte";
  import { formatNumber, formatCount } from "../../charts/format";
  import { getThemeColor } from "../../charts/palette";
  import type { BlockSummary, Candidate } from "../../worker/types";

  interface Props {
    summary: BlockSummary;
    isManual: boolean;
    onselect: (latent: string, corrected: string) => void;
  }

  const { summary, isManual, onselect }: Props = $props();

  const HEIGHT = 112;
  const VARIANTS = [
    { corrected: true, label: "degree-corrected", color: getThemeColor("validation") },
    { corrected: false, label: "plain", color: getThemeColor("reconstruction") },
  ];

  let width = $state(0);

  const { candidates } = $derived(summary);
  const minBits = $derived(min(candidates, ({ bits }) => bits) ?? 0);
  const maxExtraBits = $derived(Math.max((max(candidates, ({ bits }) => bits) ?? 0) - minBits, 10));
  const xScale = $derived(
    scaleLinear(extent(candidates, (candidate) => candidate.blocks) as number[], [52, width - 10]),
  );
  const yScale = $derived(
    scaleSymlog([0, maxExtraBits], [HEIGHT - 22, 7]).constant(maxExtraBits / 100),
  );
  const yTicks = $derived(
    [0, maxExtraBits / 10, maxExtraBits]
      .map((bits) => Number(bits.toPrecision(1)))
      .map((bits) => Math.min(bits, Math.round(maxExtraBits))),
  );

  const toPixel = ({ blocks, bits }: Candidate): [number, number] => [
    xScale(blocks),
    yScale(bits - minBits),
  ];
  const selectCandidate = ({ blocks, corrected }: Candidate): void =>
    onselect(String(blocks), corrected ? "yes" : "no");

  const createFigure = (): Figure => ({
    mark: "line",
    labels: { color: "model", x: "blocks", y: "extra bits" },
    rows: candidates.map(({ blocks, bits, corrected }) => ({
      color: VARIANTS.find((variant) => variant.corrected === corrected)?.label,
      x: blocks,
      y: bits - minBits,
    })),
    colors: new Map(VARIANTS.map(({ label, color }) => [label, color])),
  });
</script>

<section aria-labelledby="choice-title" bind:clientWidth={width}>
  <div class="heading">
    <h3 id="choice-title">
      {formatCount(summary.profiles.length, "block")}, {summary.corrected
        ? "degree-corrected"
        : "plain"}{summary.overlapping ? ", overlapping" : ""}
    </h3>
    {#if isManual}
      <button class="link" onclick={() => onselect("auto", "auto")}>Choose from the data</button>
    {/if}
  </div>
  <p class="caption">Extra bits needed to describe the graph, by number of blocks:</p>
  <svg {width} height={HEIGHT} role="group" aria-label="Description lengths">
    <Axes
      x={{ scale: xScale, ticks: xScale.ticks(8).filter(Number.isInteger), formatTick: String }}
      y={{ scale: yScale, ticks: yTicks, formatTick: formatNumber }}
    />
    {#each VARIANTS as { corrected, label, color } (label)}
      {const variantCandidates = $derived(
        candidates
          .filter((candidate) => candidate.corrected === corrected)
          .sort((first, second) => first.blocks - second.blocks),
      )}
      <polyline points={variantCandidates.map(toPixel).join(" ")} stroke={color} />
      {#each variantCandidates as candidate, index (index)}
        {const [cx, cy] = $derived(toPixel(candidate))}
        {const isCurrent = $derived(
          candidate.blocks === summary.profiles.length && corrected === summary.corrected,
        )}
        <circle
          {cx}
          {cy}
          r={isCurrent ? 5.5 : 3}
          fill={color}
          role="button"
          tabindex="0"
          onclick={() => selectCandidate(candidate)}
          onkeydown={(event) => event.key === "Enter" && selectCandidate(candidate)}
        >
          <title>
            {formatCount(candidate.blocks, "block")}, {label}: {Math.round(candidate.bits)} bits
          </title>
        </circle>
      {/each}
    {/each}
  </svg>
  <FigureButton name="description lengths" {createFigure} --top="46px" />
  <p class="legend">
    {#each VARIANTS as { label, color } (label)}
      <span class="key" style:--color={color}>{label}</span>
    {/each}
    <span class="caption">Click a point to try it.</span>
  </p>
</section>

<style>
  section {
    position: relative;
    flex: none;
    margin-top: auto;
    border-top: 1px solid var(--border);
  }

  h3 {
    font-size: 13px;
    font-weight: 600;
  }

  svg {
    display: block;
  }

  polyline {
    fill: none;
    stroke-width: 1.3;
  }

  circle {
    stroke: transparent;
    stroke-width: 8;
    cursor: pointer;
  }

  .legend {
    display: flex;
    gap: 12px;
  }

  .legend .caption {
    margin-left: auto;
  }
</style>
