<!-- The predicted labels of unlabeled nodes or, if there are none, the misclassified nodes. -->
<script lang="ts">
  import { formatCount, formatPercent } from "../../charts/format";
  import { getCategoryColor } from "../../charts/palette";
  import DownloadButton from "../../components/DownloadButton.svelte";
  import ShowMore from "../../components/ShowMore.svelte";
  import type { SelectionStore } from "../../stores/selection.svelte";
  import NodeButton from "../../widgets/NodeButton.svelte";
  import type { GraphView, ClassificationResult } from "../../worker/types";

  const {
    graph,
    result,
    selection,
  }: { graph: GraphView; result: ClassificationResult | undefined; selection: SelectionStore } =
    $props();

  const PAGE_SIZE = 200;

  let limit = $state(PAGE_SIZE);

  const hasUnlabeled = $derived(graph.labels.includes(-1));
  const title = $derived(hasUnlabeled ? "Missing labels" : "Surest mistakes");
</script>

<section class="panel" aria-label={title}>
  <div class="heading">
    <h2>{title}</h2>
    {#if result}
      <DownloadButton name="labels.csv" createContent={() => result.csv} label="Save all as CSV" />
      <DownloadButton name="labels.npy" createContent={() => result.npy} label=".npy" />
    {/if}
  </div>
  {#if result}
    {const { unlabeled, misclassified, predictions, confidence } = $derived(result.classification)}
    {const nodes = $derived(
      hasUnlabeled
        ? unlabeled
        : misclassified.toSorted(
            (first, second) => (confidence[second] ?? 0) - (confidence[first] ?? 0),
          ),
    )}
    <p class="caption">
      {hasUnlabeled
        ? `${formatCount(nodes.length, "node")}, predicted from every known label. The surest come first.`
        : `${formatCount(nodes.length, "tested node")} got a class other than their own. Some may be mislabelled.`}
    </p>
    <div class="scroll">
      <ol class="plain">
        {#each nodes.slice(0, limit) as node (node)}
          {const predictedClass = $derived(predictions[node] ?? 0)}
          <li class={["row", { highlighted: selection.nodeSet.has(node) }]}>
            <NodeButton {graph} {selection} {node} />
            <span class="key" style:--color={getCategoryColor(predictedClass)}>
              <span class="clipped">
                {graph.classes[predictedClass]}{hasUnlabeled
                  ? ""
                  : `, not ${graph.classes[graph.labels[node] ?? 0]}`}
              </span>
            </span>
            <span title="Confidence">{formatPercent(confidence[node] ?? 0)}</span>
          </li>
        {/each}
      </ol>
      <ShowMore total={nodes.length} bind:limit />
    </div>
  {/if}
</section>

<style>
  h2 {
    margin-right: auto;
  }

  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 1.2fr) 40px;
    gap: 8px;
  }

  li > :last-child {
    text-align: right;
  }
</style>
