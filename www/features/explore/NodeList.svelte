<!-- A list of nodes, each with a note and an optional action. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import ShowMore from "../../components/ShowMore.svelte";
  import type { SelectionStore } from "../../stores/selection.svelte";
  import NodeButton from "../../widgets/NodeButton.svelte";
  import type { GraphView } from "../../worker/types";

  interface Props {
    title: string;
    /** The unit of the notes, shown after the title. */
    unit?: string;
    rows: (readonly [node: number, note: string])[];
    graph: GraphView;
    selection: SelectionStore;
    action?: Snippet<[node: number]>;
    /** The number of rows that are rendered initially. */
    pageSize?: number;
  }

  const { title, unit, rows, graph, selection, action, pageSize = 8 }: Props = $props();

  let limit = $derived(pageSize);
</script>

<div>
  <h3>{title} <span class="caption">{unit}</span></h3>
  <ul class="plain" aria-label={title}>
    {#each rows.slice(0, limit) as [node, note] (node)}
      <li class="row">
        <NodeButton {graph} {selection} {node} />
        <span class="caption">{note}</span>
        {@render action?.(node)}
      </li>
    {/each}
  </ul>
  <ShowMore total={rows.length} bind:limit />
</div>

<style>
  h3,
  li {
    display: flex;
    gap: 10px;
    font-size: 12px;
  }

  h3 {
    font-weight: 600;
  }

  li {
    padding-block: 1px;
  }

  span {
    margin-left: auto;
    font-weight: 400;
    white-space: nowrap;
  }
</style>
