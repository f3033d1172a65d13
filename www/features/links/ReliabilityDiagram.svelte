<!-- A reliability diagram: predicted probability against observed frequency of test edges. -->
<script lang="ts">
  import { min, range } from "d3-array";
  import { scaleLog } from "d3-scale";
  import Axes from "../../charts/Axes.svelte";
  import type { Figure } from "../../charts/figure/figure";
  import FigureButton from "../../charts/figure/FigureButton.svelte";
  import { formatCount, formatPercent } from "../../charts/format";
  import type { ReliabilityBin } from "../../worker/types";

  const { bins }: { bins: ReliabilityBin[] } = $props();

  let width = $state(0);

  const height = $derived(Math.max(width - 24, 0));
  const minExponent = $derived(
    Math.floor(Math.log10((min(bins, (bin) => bin.predicted) ?? 0.1) / 2)),
  );
  const ticks = $derived(
    range(0, minExponent - 1, minExponent < -3 ? -2 : -1).map((exponent) => 10 ** exponent),
  );
  const xScale = $derived(scaleLog([10 ** minExponent, 1], [54, width - 16]).clamp(true));
  const yScale = $derived(scaleLog([10 ** minExponent, 1], [height - 22, 8]).clamp(true));

  const createFigure = (): Figure => ({
    mark: "line",
    labels: { x: "chance given", y: "share linked", low: "95% from", high: "to" },
    rows: bins.map(({ predicted: x, observed: y, interval: [low, high] }) => ({ x, y, low, high })),
    segments: [{ x: 10 ** minExponent, y: 10 ** minExponent, x2: 1, y2: 1 }],
    logarithmic: { x: true, y: bins.every(({ interval }) => interval[0] > 0) },
  });
</script>

<section class="panel" aria-labelledby="reliability-title" bind:clientWidth={width}>
  <div class="heading"><h2 id="reliability-title">Can the chances be trusted?</h2></div>
  {#if bins.length > 0}
    <svg {width} {height} role="img" aria-label="Reliability plot">
      <Axes
        x={{ scale: xScale, ticks, formatTick: formatPercent }}
        y={{ scale: yScale, ticks, formatTick: formatPercent }}
      />
      <path
        class="ideal"
        d="M{xScale(10 ** minExponent)} {yScale(10 ** minExponent)}L{xScale(1)} {yScale(1)}"
      />
      {#each bins as { predicted, observed, interval, test_edges: testEdgeCount } (predicted)}
        <g transform="translate({xScale(predicted)})">
          <title>
            Given {formatPercent(predicted)}, found {formatPercent(observed)}: {formatCount(
              testEdgeCount,
              "test edge",
            )}
          </title>
          <line y1={yScale(interval[0])} y2={yScale(interval[1])} />
          <circle cy={yScale(observed)} r="3.5" />
        </g>
      {/each}
    </svg>
    <FigureButton name="reliability" {createFigure} --top="30px" />
    <p class="caption">
      Across, the chance given; up, how often such pairs were linked, going by the test edges, with
      95% intervals. On the line, chances are right.
    </p>
  {:else}
    <p class="caption">No edges were held out, so nothing can check them.</p>
  {/if}
</section>

<style>
  section {
    position: relative;
    flex: 1;
  }

  .ideal {
    stroke: var(--text-muted);
    stroke-dasharray: 3 3;
  }

  g {
    fill: var(--accent);
    stroke: var(--accent);
  }
</style>
