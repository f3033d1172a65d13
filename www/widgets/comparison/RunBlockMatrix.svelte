<!-- The block matrix Π of one compared run. -->
<script lang="ts">
  import { formatCount } from "../../charts/format";
  import { createRateScale, createSignedScale } from "../../charts/heatmap/color-scale";
  import ColorBar from "../../charts/heatmap/ColorBar.svelte";
  import Heatmap from "../../charts/heatmap/Heatmap.svelte";
  import type { GraphSummary } from "../../worker/types";

  /** `isRateMatrix` is true if `pi` contains link rates, and false if it contains logit weights. */
  const {
    pi,
    isRateMatrix,
    summary,
  }: { pi: number[]; isRateMatrix: boolean; summary: GraphSummary } = $props();

  let width = $state(0);
  let height = $state(0);

  const rowCount = $derived(Math.sqrt(pi.length));
  const size = $derived(Math.min(width, height - 50));
  const density = $derived((2 * summary.edges) / (summary.nodes * (summary.nodes - 1)));
  const scale = $derived(
    isRateMatrix ? createRateScale(pi, density) : createSignedScale(Float32Array.from(pi)),
  );
</script>

<div class="container" bind:clientWidth={width} bind:clientHeight={height}>
  <div class="panel" style:width="{size}px">
    <Heatmap label="Heat-map of Π" values={pi} {scale} {size} {isRateMatrix} />
    <ColorBar {scale} />
    <p class="caption clipped">
      {#if isRateMatrix}
        Links per pair, among {formatCount(rowCount, "block")}
      {:else if pi.every((value, index) => value === Number(index % (rowCount + 1) === 0))}
        The identity, which is a dot product
      {:else}
        Weights between {formatCount(rowCount, "latent unit")}
      {/if}
    </p>
  </div>
</div>

<style>
  .container {
    position: relative;
    flex: 1;
    min-height: 0;
  }

  .panel {
    position: absolute;
    gap: 4px;
  }
</style>
