<!-- Describes the structure of the block matrix Π in sentences. -->
<script lang="ts">
  import { matchesCell } from "../charts/cell";
  import type { SelectionStore } from "../stores/selection.svelte";
  import type { BlockSummary } from "../worker/types";

  const { summary, selection }: { summary: BlockSummary; selection: SelectionStore } = $props();
</script>

<ul class="plain" aria-label="Patterns">
  {#each summary.patterns as { text, cell } (String(cell))}
    <li
      class={[
        "row",
        { highlighted: selection.hoveredCell && matchesCell(selection.hoveredCell, ...cell) },
      ]}
      {...selection.getCellHoverHandlers(cell)}
    >
      {text}
    </li>
  {:else}
    <li class="caption">No strong pattern.</li>
  {/each}
</ul>

<style>
  li {
    font-size: 12px;
    font-variant-numeric: normal;
  }
</style>
