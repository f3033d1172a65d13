<!-- The typical nodes, labels and features of each block. -->
<script lang="ts">
  import BlockChip from "../../charts/BlockChip.svelte";
  import { formatCount, formatPercent } from "../../charts/format";
  import type { SelectionStore } from "../../stores/selection.svelte";
  import type { BlockSummary, GraphView } from "../../worker/types";

  const {
    graph,
    summary,
    selection,
  }: { graph: GraphView; summary: BlockSummary; selection: SelectionStore } = $props();
</script>

<section class="panel" aria-labelledby="profiles-title">
  <div class="heading"><h2 id="profiles-title">What is in each block</h2></div>
  <ol class="plain scroll">
    {#each summary.profiles as { size, nodes, features, labels }, block (block)}
      {const details = $derived({
        Nodes: nodes.map((node) => graph.names[node]),
        Labels: labels.map(([label, fraction]) => `${label} (${formatPercent(fraction)})`),
        Features: features,
      })}
      <li
        class={["row", { highlighted: selection.hoveredCell?.includes(block) }]}
        {...selection.getCellHoverHandlers([block, block])}
      >
        <h3><BlockChip {block} /> {formatCount(size, "node")}</h3>
        <dl>
          {#each Object.entries(details).filter(([, items]) => items.length > 0) as [name, items] (name)}
            <dt class="caption">{name}</dt>
            <dd>{items.join(" · ")}</dd>
          {/each}
        </dl>
      </li>
    {/each}
  </ol>
</section>

<style>
  li {
    padding-block: 7px;
    font-size: 12px;
  }

  h3 {
    font-size: 13px;
    font-weight: 600;
  }

  dl {
    display: grid;
    grid-template-columns: 54px minmax(0, 1fr);
    gap: 1px 6px;
    margin: 4px 0 0;
  }

  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }
</style>
