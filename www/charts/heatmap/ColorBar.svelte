<!-- The legend of a diverging color scale. -->
<script lang="ts">
  import { listLegendColors, type DivergingScale } from "./color-scale";

  const { scale }: { scale: DivergingScale } = $props();

  const gradientColors = $derived(listLegendColors(scale));
</script>

<div class="caption" aria-label="Colour scale" role="group">
  <i style:background="linear-gradient(to right, {gradientColors.join()})"></i>
  {#each scale.tickLabels as label, index (index)}<span>{label}</span>{/each}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: 1fr auto 1fr;
    gap: 2px;
    font-size: 11px;
  }

  i {
    grid-column: 1 / -1;
    height: 7px;
    border-radius: 2px;
  }

  span:last-child {
    text-align: right;
  }
</style>
