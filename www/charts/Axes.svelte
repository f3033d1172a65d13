<!-- The grid lines and tick labels of a small SVG chart. -->
<script lang="ts">
  import type { ScaleContinuousNumeric } from "d3-scale";

  interface Axis {
    scale: ScaleContinuousNumeric<number, number>;
    ticks: number[];
    formatTick: (value: number) => string;
  }

  const { x, y }: { x: Axis; y: Axis } = $props();

  const [left = 0, right = 0] = $derived(x.scale.range());
  const [bottom = 0] = $derived(y.scale.range());
</script>

{#each y.ticks as tick (tick)}
  <line x1={left} x2={right} y1={y.scale(tick)} y2={y.scale(tick)} />
  <text x={left - 8} y={y.scale(tick)} text-anchor="end">{y.formatTick(tick)}</text>
{/each}
{#each x.ticks as tick (tick)}
  <text x={x.scale(tick)} y={bottom + 13} text-anchor="middle">{x.formatTick(tick)}</text>
{/each}

<style>
  line {
    stroke: var(--grid);
  }

  text {
    dominant-baseline: middle;
    fill: var(--text-muted);
    font-size: 11px;
  }
</style>
