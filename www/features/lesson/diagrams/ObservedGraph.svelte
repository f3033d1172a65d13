<!-- A force-directed drawing of the training graph. -->
<script lang="ts">
  import GraphThumbnail from "../../../charts/scatter/GraphThumbnail.svelte";
  import type { ComparisonController, ComparisonState } from "../../../stores/comparison.svelte";
  import type { PositionedGraph } from "../../../worker/types";

  const {
    comparison,
    comparisonState,
  }: { comparison: ComparisonController; comparisonState: ComparisonState } = $props();

  let observedGraph = $state.raw<PositionedGraph>();

  const { labels } = $derived(comparisonState.graph);

  $effect(() =>
    comparison.enqueueRequest(
      async (engine) => void (observedGraph = await engine.layOutObservedGraph()),
    ),
  );
</script>

<figure class="panel">
  <figcaption class="caption">The graph, coloured by its true blocks</figcaption>
  {#if observedGraph}<GraphThumbnail {...observedGraph} classes={[...labels]} />{/if}
</figure>
