<!-- The membership bars of the search matches, the selection or the mixed-membership nodes. -->
<script lang="ts">
  import { formatCount, formatPercent } from "../../charts/format";
  import { getCategoryColor, getContrastingTextColor } from "../../charts/palette";
  import { searchNodes } from "../../components/node-search";
  import ShowMore from "../../components/ShowMore.svelte";
  import type { SelectionStore } from "../../stores/selection.svelte";
  import NodeButton from "../../widgets/NodeButton.svelte";
  import type { BlockSnapshot, GraphView } from "../../worker/types";
  import { getMemberships } from "./memberships";

  const {
    graph,
    blocks,
    selection,
  }: { graph: GraphView; blocks: BlockSnapshot; selection: SelectionStore } = $props();

  const PAGE_SIZE = 50;

  let query = $state("");

  const { view: summary } = $derived(blocks);
  const matches = $derived(query.trim() ? searchNodes(graph, query) : undefined);
  const requestedNodes = $derived(
    matches ?? (selection.nodes.length > 0 ? selection.nodes : undefined),
  );
  // The limit resets whenever the search or the selection changes.
  let limit = $derived(requestedNodes ? PAGE_SIZE : Infinity);
  const help = $derived(
    summary.overlapping
      ? "Nodes with at least a quarter of their membership in a second block."
      : "These blocks do not overlap, so a split bar means that the node's block is uncertain.",
  );
</script>

<div class="heading">
  <h3 title={help}>
    {#if selection.nodes.length > 0}
      {selection.nodes.length} selected
      <button class="link" onclick={() => (selection.nodes = [])}>Clear</button>
    {:else}
      {formatCount(summary.mixedMembershipCount, "node")}
      {summary.overlapping ? "in several blocks" : "between blocks"}
    {/if}
  </h3>
  <input type="text" aria-label="Find a node" placeholder="Find a node" bind:value={query} />
</div>
<ul class="plain scroll" aria-label="Memberships">
  {#each (requestedNodes ?? summary.mixedMembershipNodes).slice(0, limit) as node (node)}
    <li
      class={["row", { highlighted: selection.hoveredNode === node }]}
      {...selection.getNodeHoverHandlers(node)}
    >
      <NodeButton {graph} {selection} {node} />
      <span class="bar">
        {#each [...getMemberships(blocks, node).entries()].filter(([, membership]) => membership >= 0.01) as [block, membership] (block)}
          {const color = $derived(getCategoryColor(block))}
          <span
            title="{formatPercent(membership)} in block {block}"
            style:flex={membership}
            style:background={color}
            style:color={getContrastingTextColor(color)}
          >
            {membership >= 0.22 ? `${block}: ${formatPercent(membership)}` : ""}
          </span>
        {/each}
      </span>
    </li>
  {:else}
    <li class="caption">
      {matches ? "No node has that name or id." : "Every node is clearly in one block."}
    </li>
  {/each}
  {#if requestedNodes && requestedNodes.length > limit}
    <li><ShowMore total={requestedNodes.length} bind:limit /></li>
  {:else if !requestedNodes && summary.mixedMembershipCount > summary.mixedMembershipNodes.length}
    <li class="caption">
      These are the {summary.mixedMembershipNodes.length} with the most edges. Search to see any other.
    </li>
  {/if}
</ul>

<style>
  .heading {
    flex: none;
  }

  h3 {
    font-size: 13px;
    font-weight: 600;
  }

  input[type="text"] {
    width: 130px;
    height: 26px;
  }

  .row {
    display: grid;
    grid-template-columns: 2fr 3fr;
    gap: 8px;
    padding-block: 2px;
    font-size: 12px;
  }

  .bar {
    display: flex;
    gap: 1px;
    overflow: hidden;
    border-radius: 3px;
    font-size: 10px;
    line-height: 17px;
    text-align: center;
    white-space: nowrap;
  }

  .bar span {
    min-width: 0;
  }
</style>
