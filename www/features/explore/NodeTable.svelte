<!-- A sortable, paginated table of all nodes, or of the selected ones. -->
<script lang="ts">
  import { formatCount } from "../../charts/format";
  import type { RunController } from "../../stores/run.svelte";
  import type { SelectionStore } from "../../stores/selection.svelte";
  import { ThrottledQuery } from "../../stores/throttled-query.svelte";
  import NodeButton from "../../widgets/NodeButton.svelte";
  import type { GraphView } from "../../worker/types";

  const {
    run,
    graph,
    selection,
  }: { run: RunController; graph: GraphView; selection: SelectionStore } = $props();

  const PAGE_SIZE = 50;
  const NO_FILTER: number[] = [];
  const NAME_COLUMN = { key: "name", label: "node", help: "Its name or id." };

  let order = $state.raw({ sort: "degree", descending: true });

  const nodes = $derived(selection.nodes.length > 1 ? selection.nodes : NO_FILTER);
  const currentGraph = $derived(graph);
  // The offset resets whenever the filter, the order or the graph changes.
  let offset = $derived(nodes && order && currentGraph && 0);

  const page = new ThrottledQuery(
    () => run,
    () => {
      const query = {
        sortKey: order.sort,
        descending: order.descending,
        nodes,
        offset,
        limit: PAGE_SIZE,
      };
      return (engine) => engine.queryNodeTable(query);
    },
  );
  const { headers, rows, total } = $derived(page.value ?? { headers: [], rows: [], total: 0 });
</script>

<section class="panel" aria-labelledby="table-title">
  <div class="heading">
    <h2 id="table-title">{formatCount(total, nodes === NO_FILTER ? "node" : "selected node")}</h2>
    {#if total > PAGE_SIZE}
      <button class="link" disabled={offset === 0} onclick={() => (offset -= PAGE_SIZE)}>
        Previous
      </button>
      <span class="caption">{offset + 1} to {Math.min(offset + PAGE_SIZE, total)}</span>
      <button
        class="link"
        disabled={offset + PAGE_SIZE >= total}
        onclick={() => (offset += PAGE_SIZE)}
      >
        Next
      </button>
    {/if}
  </div>
  <div class="rows">
    <table class="data" aria-label="Nodes">
      <thead>
        <tr>
          {#each [NAME_COLUMN, ...headers] as { key, label, help } (key)}
            {const direction = $derived(order.descending ? "descending" : "ascending")}
            <th scope="col" aria-sort={order.sort === key ? direction : undefined}>
              <button
                class="bare"
                title={help}
                onclick={() =>
                  (order = { sort: key, descending: order.sort === key && !order.descending })}
              >
                {label}
              </button>
            </th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each rows as [node, cells], index (index)}
          <tr
            class={["row", { highlighted: selection.singleNode === node }]}
            {...selection.getNodeHoverHandlers(node)}
          >
            <td><NodeButton {graph} {selection} {node} /></td>
            {#each cells as cell, column (column)}<td>{cell}</td>{/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
</section>

<style>
  section {
    grid-column: 1 / -1;
    gap: 0;
  }

  h2 {
    margin-right: auto;
  }

  .rows {
    overflow: auto;
    scrollbar-width: thin;
  }

  [aria-sort="ascending"]::after {
    content: " ↑";
  }

  [aria-sort="descending"]::after {
    content: " ↓";
  }
</style>
