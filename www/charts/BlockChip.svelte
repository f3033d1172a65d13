<!-- A label with a block's number, and the block's color as its background. -->
<script lang="ts">
  import { getCategoryColor, getContrastingTextColor } from "./palette";

  const { block }: { block: number } = $props();

  const color = $derived(getCategoryColor(block));
</script>

<span style:background={color} style:color={getContrastingTextColor(color)}>{block}</span>

<style>
  span {
    display: inline-block;
    min-width: 18px;
    padding: 0 4px;
    border-radius: 4px;
    font-size: 11px;
    font-weight: 600;
    line-height: 18px;
    text-align: center;
  }
</style>
