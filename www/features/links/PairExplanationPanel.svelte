<!-- Explains the score of one node pair. -->
<script lang="ts">
  import BlockChip from "../../charts/BlockChip.svelte";
  import { formatNumber, formatCount, formatPercent } from "../../charts/format";
  import NodePicker from "../../components/NodePicker.svelte";
  import ShowMore from "../../components/ShowMore.svelte";
  import type { LinkPredictionStore } from "../../stores/link-predictions.svelte";
  import type { SelectionStore } from "../../stores/selection.svelte";
  import type { GraphView } from "../../worker/types";

  const {
    graph,
    predictions,
    selection,
  }: { graph: GraphView; predictions: LinkPredictionStore; selection: SelectionStore } = $props();

  const NEIGHBOR_PAGE_SIZE = 100;

  // The limit resets whenever another pair is explained.
  let neighborLimit = $derived(predictions.explanation ? NEIGHBOR_PAGE_SIZE : 0);
</script>

<section class="panel" aria-labelledby="why-title">
  <div class="heading"><h2 id="why-title">Why</h2></div>
  {#if predictions.explanation}
    {const { link, isEdge, degrees, commonNeighbors, blockPairs } = $derived(
      predictions.explanation,
    )}
    {const [first, second] = $derived(link.nodes)}
    <div class="endpoints">
      {#each link.nodes as node, endpoint (endpoint)}
        <div class="panel">
          <div>
            {#if node === predictions.node}
              <strong class="name">{graph.names[node]}</strong>
            {:else}
              <button
                class="link name"
                title="List this node's links"
                onclick={() => selection.selectNode(node)}
              >
                {graph.names[node]}
              </button>
            {/if}
            <p class="caption">{formatCount(degrees[endpoint] ?? 0, "edge")}</p>
          </div>
          <NodePicker
            {graph}
            label={endpoint === 0 ? "Change the first" : "Change the second"}
            getDisabledReason={(other) =>
              link.nodes.includes(other) ? "already in the pair" : undefined}
            onpick={(other) =>
              predictions.explainPair(endpoint === 0 ? [other, second] : [first, other])}
          />
        </div>
      {/each}
    </div>
    <p class="summary">
      {isEdge ? "They are linked." : "They are not linked."}
      {#if link.probability !== undefined}
        Of pairs that look like this, <strong>{formatPercent(link.probability)}</strong> are.
      {/if}
    </p>

    {#if blockPairs.length > 0}
      <h3>Through their blocks</h3>
      <ul class="plain" aria-label="Block pairs">
        {#each blockPairs as { blocks, rate, share: fraction } (String(blocks))}
          <li class="blocks">
            <span><BlockChip block={blocks[0]} /> <BlockChip block={blocks[1]} /></span>
            <span class="caption">link at {formatNumber(rate, 2)} per pair</span>
            <span title="Its share of this pair's rate under the block model">
              {formatPercent(fraction)} of the rate
            </span>
          </li>
        {/each}
      </ul>
    {/if}

    <h3>{formatCount(commonNeighbors.length, "shared neighbour")}</h3>
    <ul class="plain scroll neighbors" aria-label="Shared neighbours">
      {#each commonNeighbors.slice(0, neighborLimit) as node (node)}
        <li class="clipped">{graph.names[node]}</li>
      {/each}
    </ul>
    <div><ShowMore total={commonNeighbors.length} bind:limit={neighborLimit} /></div>
  {:else}
    <p class="caption">The list has no pair to explain.</p>
  {/if}
</section>

<style>
  .endpoints {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 12px;
  }

  .endpoints .panel {
    flex-direction: column-reverse;
    justify-content: start;
  }

  .endpoints :global(.picker) {
    flex: none;
  }

  .endpoints .name {
    font-size: 15px;
    font-weight: 550;
    overflow-wrap: anywhere;
    text-align: left;
    white-space: normal;
  }

  .summary {
    padding: 10px 12px;
    border-radius: 8px;
    background: var(--background-subtle);
    font-size: 14px;
  }

  h3 {
    margin-top: 8px;
    font-size: 13px;
    font-weight: 600;
  }

  .blocks {
    display: grid;
    grid-template-columns: auto 1fr auto;
    align-items: baseline;
    gap: 10px;
    margin-bottom: 4px;
  }

  .neighbors {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
  }

  .neighbors li {
    padding: 2px 8px;
    border: 1px solid var(--border);
    border-radius: 12px;
    font-size: 12px;
  }
</style>
