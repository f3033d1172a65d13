<!-- A button with a node's name. It selects the node in every view. -->
<script lang="ts">
  import type { SelectionStore } from "../stores/selection.svelte";
  import type { GraphView } from "../worker/types";

  const { graph, selection, node }: { graph: GraphView; selection: SelectionStore; node: number } =
    $props();
</script>

<button
  class="bare clipped"
  title={graph.names[node]}
  aria-pressed={selection.nodeSet.has(node)}
  onclick={(event) => selection.selectNode(node, event.shiftKey)}
>
  {graph.names[node]}
</button>

<style>
  button {
    max-width: 100%;
    vertical-align: top;
  }

  button:hover {
    text-decoration: underline;
  }
</style>
