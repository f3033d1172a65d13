<!-- The caption that explains the embedding plots of a comparison. -->
<script lang="ts">
  import type { ComparisonState } from "../../stores/comparison.svelte";

  const { comparisonState, showsUnits }: { comparisonState: ComparisonState; showsUnits: boolean } =
    $props();

  const MIN_RELIABLE_TEST_EDGES = 30;

  const { graph, snapshot } = $derived(comparisonState);
  const testEdgeCount = $derived(snapshot.reports[0]?.split[2] ?? 0);
  const sentences = $derived([
    `A dot is a node's μ${graph.classes.length > 0 ? ", in its group's colour" : ""}; its ring is σ.`,
    snapshot.frame.runs.some((runFrame) => runFrame.priorSigma) && "Dashed circles are the prior.",
    snapshot.reports.length > 1 && "All have one scale.",
    showsUnits && "A bar is a latent unit.",
    snapshot.displayedNodes.length < graph.summary.nodes &&
      `${snapshot.displayedNodes.length} nodes are drawn.`,
    testEdgeCount > 0 &&
      testEdgeCount < MIN_RELIABLE_TEST_EDGES &&
      `With ${testEdgeCount} test edges, AUC is largely luck.`,
    testEdgeCount === 0 && "No edges are held out, so there is no AUC.",
  ]);
</script>

<p class="caption embedding-caption">{sentences.filter(Boolean).join(" ")}</p>
