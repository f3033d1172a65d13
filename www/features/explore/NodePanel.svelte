<!-- The selected node's attributes, memberships, neighbors and predicted links. -->
<script lang="ts">
  import { formatNumber, formatPercent } from "../../charts/format";
  import { getCategoryColor } from "../../charts/palette";
  import NodePicker from "../../components/NodePicker.svelte";
  import type { AppStores } from "../../stores/app-stores";
  import { ThrottledQuery } from "../../stores/throttled-query.svelte";
  import type { GraphView, RankedNodes } from "../../worker/types";
  import NodeList from "./NodeList.svelte";

  const { stores, graph }: { stores: AppStores; graph: GraphView } = $props();

  const { run, selection, whatIf } = $derived(stores);
  const details = new ThrottledQuery(
    () => run,
    () => {
      const node = selection.singleNode;
      return node === undefined ? undefined : (engine) => engine.getNodeDetails(node);
    },
  );
  const formatRows = (ranked: RankedNodes): [number, string][] =>
    ranked.map(([node, value]) => [node, formatNumber(value)]);
</script>

{#if details.value}
  {const { node, id, attributes, memberships, neighbors, nearestNodes, likelyLinks } = $derived(
    details.value,
  )}
  {#snippet toggleButton(other: number)}
    {const verb = $derived(
      whatIf.isToggled(node, other) ? "Undo" : neighbors.includes(other) ? "Cut" : "Link",
    )}
    <button
      class="link"
      aria-label="{verb} {graph.names[other]}"
      title="See what it would change. Your graph stays as it is."
      onclick={() => whatIf.toggleEdge(node, other)}
    >
      {verb}
    </button>
  {/snippet}
  <div data-testid="dossier">
    <h3>{graph.names[node]}</h3>
    <dl>
      {#if id !== graph.names[node]}<dt>id</dt>
        <dd>{id}</dd>{/if}
      {#each attributes as [{ key, label, help }, text] (key)}
        <dt title={help}>{label}</dt>
        <dd>{text || "–"}</dd>
      {/each}
    </dl>
    <ul class="plain memberships" aria-label="Memberships">
      {#each [...memberships.entries()].filter(([, membership]) => membership >= 0.01) as [block, membership] (block)}
        <li class="key" style:--color={getCategoryColor(block)}>
          {formatPercent(membership)} in block {block}
        </li>
      {/each}
    </ul>
  </div>
  <NodeList
    title="Neighbours"
    rows={neighbors.map((other) => [other, ""])}
    {graph}
    {selection}
    action={toggleButton}
  />
  <NodeList
    title="Likely links"
    unit="log-odds"
    rows={formatRows(likelyLinks)}
    {graph}
    {selection}
    action={toggleButton}
  />
  <NodeList
    title="Nearest in the embedding"
    unit="distance"
    rows={formatRows(nearestNodes)}
    {graph}
    {selection}
  />
  <NodePicker
    {graph}
    label="Try a link to any node"
    getDisabledReason={(other) => {
      if (other === node) return "the selected node";
      if (graph.bipartition && graph.bipartition[other] === graph.bipartition[node])
        return "on the same side";
      const isLinked = neighbors.includes(other) !== whatIf.isToggled(node, other);
      return isLinked ? "already linked" : undefined;
    }}
    onpick={(other) => whatIf.toggleEdge(node, other)}
  />
{:else if details.errorMessage}
  <p role="alert">{details.errorMessage}</p>
{:else if selection.singleNode === undefined}
  <p class="caption">
    Click a node or find one, to see what the model makes of it, and to try cutting or adding its
    links.
  </p>
{/if}

<style>
  h3 {
    font-size: 17px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }

  dl {
    display: grid;
    grid-template-columns: fit-content(45%) minmax(0, 1fr);
    gap: 1px 12px;
    margin: 4px 0;
    font-size: 12px;
    overflow-wrap: anywhere;
  }

  dt {
    color: var(--text-muted);
  }

  dd {
    margin: 0;
  }

  .memberships li {
    margin-right: 10px;
  }
</style>
