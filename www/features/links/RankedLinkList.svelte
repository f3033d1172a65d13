<!-- The ranked node pairs of the whole graph, or of the selected node. -->
<script lang="ts">
  import { formatNumber, formatCount, formatPercent } from "../../charts/format";
  import DownloadButton from "../../components/DownloadButton.svelte";
  import NodePicker from "../../components/NodePicker.svelte";
  import type { LinkPredictionStore } from "../../stores/link-predictions.svelte";
  import type { SelectionStore } from "../../stores/selection.svelte";
  import type { GraphView, Report } from "../../worker/types";

  const {
    graph,
    predictions,
    report,
    selection,
  }: {
    graph: GraphView;
    predictions: LinkPredictionStore;
    report: Report;
    selection: SelectionStore;
  } = $props();

  const KIND_LABELS = { missing: "Likely missing", spurious: "Doubtful edges" } as const;

  const { kind, links } = $derived(predictions);
  const isCalibrated = $derived(links[0]?.probability !== undefined);
</script>

<section class="panel" aria-label="Ranked links" data-testid="ranked">
  <div class="heading">
    <h2>Links</h2>
    <div class="switch">
      {#each ["missing", "spurious"] as const as name (name)}
        <button aria-pressed={kind === name} onclick={() => predictions.setKind(name)}>
          {KIND_LABELS[name]}
        </button>
      {/each}
    </div>
  </div>
  <div class="heading">
    <NodePicker
      {graph}
      label="Only those of one node"
      onpick={(node) => selection.selectNode(node)}
    />
    {#if predictions.node !== undefined}
      <button class="link" onclick={() => (selection.nodes = [])}>Whole graph</button>
    {/if}
  </div>
  <p class="caption" data-testid="links-source">
    From {report.model.label}, refitted to every edge for {formatCount(report.picked.step, "step")},
    as many as the run picked.
  </p>
  <p class="pair caption">
    <span class="clipped subject">
      {predictions.node === undefined ? "Pair" : `Pairs of ${graph.names[predictions.node]}`}
    </span>
    <span>{isCalibrated ? "Chance" : "Score"}</span>
  </p>
  <ol class="plain scroll" aria-label={KIND_LABELS[kind]}>
    {#each links as { nodes, probability, score } (String(nodes))}
      {const isSelected = $derived(predictions.isExplained(nodes))}
      <li class={["row", { highlighted: isSelected }]}>
        <button
          class="pair"
          aria-pressed={isSelected}
          onclick={() => predictions.explainPair(nodes)}
        >
          {#each nodes as node (node)}
            <span class="clipped" title={graph.names[node]}>{graph.names[node]}</span>
          {/each}
          <span>
            {probability === undefined ? formatNumber(score) : formatPercent(probability)}
          </span>
        </button>
      </li>
    {:else}
      <li class="caption">There is no such pair.</li>
    {/each}
  </ol>
  <p class="heading caption">
    {#if predictions.hasMoreLinks}
      <span>
        The first {links.length}.
        <button class="link" onclick={() => predictions.loadMoreLinks()}>Show more</button>
      </span>
    {/if}
    <span class="rest">Save as</span>
    {#each ["csv", "npy"] as format (format)}
      <DownloadButton
        name="{kind}.{format}"
        createContent={() => predictions.exportLinks(format)}
      />
    {/each}
  </p>
</section>

<style>
  .rest {
    margin-left: auto;
  }

  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr 62px;
    gap: 10px;
    width: 100%;
    padding: 0;
    border: 0;
    background: none;
    text-align: left;
  }

  .subject {
    grid-column: span 2;
  }

  .pair :last-child {
    text-align: right;
  }
</style>
