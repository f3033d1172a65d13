<!-- The Links tab: missing and spurious links, their explanations, and the calibration. -->
<script lang="ts">
  import EmptyState from "../../components/EmptyState.svelte";
  import LinkMetricsTable from "../../widgets/LinkMetricsTable.svelte";
  import type { TabProps } from "../../widgets/tab-props";
  import PairExplanationPanel from "./PairExplanationPanel.svelte";
  import RankedLinkList from "./RankedLinkList.svelte";
  import ReliabilityDiagram from "./ReliabilityDiagram.svelte";

  const { stores, graph, snapshot }: TabProps = $props();

  const { run, predictions, selection } = $derived(stores);
  const { model, finished } = $derived(snapshot.report);
  const isModelConfirmed = $derived(
    model.name === "predictor" || model.name === stores.settings.linkModelOverride,
  );

  $effect(() => {
    if (isModelConfirmed && finished) predictions.startRefit();
  });
  $effect(() => {
    if (predictions.isReady) predictions.loadLinks(selection.singleNode);
  });
</script>

{#if !isModelConfirmed}
  <EmptyState title="Which links are missing?">
    <p>
      The predictor is the model made for this. It trains, is checked on held-out edges, and is then
      fitted again to all of them.
    </p>
    <button class="primary" onclick={() => stores.editor.setModelAndRun("predictor")}>
      Find missing links
    </button>
    <button class="link" onclick={() => (stores.settings.linkModelOverride = model.name)}>
      Or ask the present model, {model.label}
    </button>
  </EmptyState>
{:else if !finished}
  <EmptyState title={run.playing ? "Training…" : "Paused"}>
    <progress aria-label="Training" value={run.step} max={Number(stores.settings.values.steps)}
    ></progress>
    <p>Links are predicted once the run has taken its last step.</p>
  </EmptyState>
{:else if !predictions.lists}
  <EmptyState title="Fitting again to every edge…">
    <progress aria-label="Refitting" value={predictions.progress}></progress>
    <p>The edges that were held out for scoring now join the rest.</p>
  </EmptyState>
{:else}
  <RankedLinkList {graph} {predictions} {selection} report={snapshot.report} />
  <PairExplanationPanel {graph} {predictions} {selection} />
  <div class="panel">
    <ReliabilityDiagram bins={predictions.lists.reliability} />
    <LinkMetricsTable report={snapshot.report} />
  </div>
{/if}

<style>
  progress {
    width: 280px;
  }
</style>
