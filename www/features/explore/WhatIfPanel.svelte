<!-- Hypothetical edits to the graph, and their effect on the trained encoder's embedding. -->
<script lang="ts">
  import { formatNumber } from "../../charts/format";
  import type { AppStores } from "../../stores/app-stores";
  import type { ThrottledQuery } from "../../stores/throttled-query.svelte";
  import type { GraphView, NodeDisplacement, EditResult } from "../../worker/types";
  import NewNodeEditor from "./NewNodeEditor.svelte";
  import NodeList from "./NodeList.svelte";

  const {
    stores,
    graph,
    editResult,
  }: { stores: AppStores; graph: GraphView; editResult: ThrottledQuery<EditResult> } = $props();

  const EFFECT_LABELS = { added: "added", removed: "cut", unseen: "held out, so never seen" };

  const { selection, whatIf, run } = $derived(stores);
  const { values } = $derived(stores.settings);
  const { toggled, newNode } = $derived(whatIf.edits);
  const hasBlocks = $derived(!!run.snapshot?.blocks);

  function formatDisplacement({
    distance,
    blocks: [oldBlock, newBlock],
  }: NodeDisplacement): string {
    return `${hasBlocks && oldBlock !== newBlock ? `to block ${newBlock}, ` : ""}${formatNumber(distance, 2)}`;
  }
</script>

{#if whatIf.isEdited}
  <section class="panel" aria-label="What if">
    <div class="heading">
      <h3>What if</h3>
      <button class="link" onclick={() => whatIf.clearEdits()}>Undo all</button>
    </div>
    {#each toggled as pair, index (String(pair))}
      {const effect = $derived(editResult.value?.effects[index])}
      <p class="heading caption">
        <span>
          {pair.map((node) => graph.names[node]).join(" – ")}{effect &&
            `: ${EFFECT_LABELS[effect]}`}
        </span>
        <button class="link" onclick={() => whatIf.toggleEdge(...pair)}>Undo</button>
      </p>
    {/each}
    {#if newNode}<NewNodeEditor {stores} {graph} {newNode} />{/if}
    {#if editResult.errorMessage}
      <p role="alert">{editResult.errorMessage}</p>
    {:else if editResult.value}
      {const { newNode: newNodeEmbedding, displacements } = $derived(editResult.value)}
      {#if newNodeEmbedding}
        <NodeList
          title={hasBlocks ? `It is in block ${newNodeEmbedding.block}, near` : "It lands near"}
          unit="distance"
          rows={newNodeEmbedding.nearest.map(([node, distance]) => [node, formatNumber(distance)])}
          pageSize={4}
          {graph}
          {selection}
        />
      {/if}
      <NodeList
        title={displacements.length > 0 ? "These move furthest" : "No node moves"}
        unit={displacements.length > 0 ? "distance" : ""}
        rows={displacements.map((displacement) => [
          displacement.node,
          formatDisplacement(displacement),
        ])}
        pageSize={5}
        {graph}
        {selection}
      />
      <p class="caption">
        Nothing is retrained. {values.projection === "pca"
          ? "The embedding shows it in pink."
          : "Choose PCA to see it."}
      </p>
    {/if}
  </section>
{/if}
{#if !newNode}
  <button class="link add" onclick={() => whatIf.setNewNode({ links: selection.nodes })}>
    What if there were a new node?
  </button>
{/if}

<style>
  section {
    min-height: auto;
    padding: 4px 10px 10px;
    border-radius: 8px;
    background: var(--background-subtle);
  }

  h3 {
    font-size: 13px;
    font-weight: 600;
  }

  p {
    min-height: 0;
    overflow-wrap: anywhere;
  }

  [role="alert"] {
    color: var(--danger);
  }

  .add {
    justify-self: start;
  }
</style>
