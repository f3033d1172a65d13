<!-- The Labels tab: node classification metrics, errors and predicted labels. -->
<script lang="ts">
  import { formatCount, formatScore } from "../../charts/format";
  import EmptyState from "../../components/EmptyState.svelte";
  import FieldControl from "../../components/FieldControl.svelte";
  import { SLIDER_VALUES } from "../../components/slider-values";
  import EmbeddingPanel from "../../widgets/embedding/EmbeddingPanel.svelte";
  import type { TabProps } from "../../widgets/tab-props";
  import ConfusionMatrix from "./ConfusionMatrix.svelte";
  import PredictedLabelList from "./PredictedLabelList.svelte";

  const { stores, graph, snapshot }: TabProps = $props();

  const { classification, run } = $derived(stores);
  const { values } = $derived(stores.settings);
  const { finished, model } = $derived(snapshot.report);
  const result = $derived(classification.result?.classification);
  const hasLabels = $derived(graph.classes.length > 1);
  const isModelSupported = $derived(
    values.classifier !== "joint" || !!stores.settings.fields?.joint_models.includes(model.name),
  );
  const embeddingSource = $derived(
    result?.step === undefined ? "" : `, with ${model.label} at step ${result.step}`,
  );

  $effect(() => {
    if (hasLabels && isModelSupported && finished) classification.startClassifier();
  });
</script>

{#if hasLabels}
  <section class="panel" aria-labelledby="labels-title">
    <div class="heading"><h2 id="labels-title">Classification</h2></div>
    {#each stores.settings.fields?.classification ?? [] as field (field.name)}
      <FieldControl
        {field}
        {values}
        sliderValues={SLIDER_VALUES[field.name]}
        onset={(name, text) => stores.editor.setValue(name, text)}
      />
    {/each}
    {#if !isModelSupported}
      <p>
        {model.label} cannot be trained jointly with a classifier. NPIVGAE and the other autoencoders
        can.
      </p>
      <button class="primary" onclick={() => stores.editor.setModelAndRun("npivgae")}>
        Switch to NPIVGAE
      </button>
      <button class="link" onclick={() => stores.editor.setValue("classifier", "frozen")}>
        Or keep {model.label}, and classify its frozen embedding
      </button>
    {:else if result?.metrics}
      {const {
        accuracy,
        macro_f1: macroF1,
        tested: testCount,
        confusion,
      } = $derived(result.metrics)}
      <p class="scores">
        <span title="The share of the tested labels that were predicted.">
          Accuracy <b data-testid="accuracy">{formatScore(accuracy)}</b>
        </span>
        <span title="The mean F1 of the classes, in which a small one counts as much as a large.">
          Macro-F1 <b>{formatScore(macroF1)}</b>
        </span>
      </p>
      <p class="caption">
        Learned from {formatCount(result.trainNodes.length, "label")}{embeddingSource}, and tested
        on the other {testCount}.
      </p>
      <ConfusionMatrix {confusion} classes={graph.classes} />
    {:else if result}
      <p>Learned from all {result.trainNodes.length} labels{embeddingSource}.</p>
      <p class="caption">
        There is no test score, and the confidences are not calibrated, because each class has only
        one label. A second label in a class is held out as a test.
      </p>
    {:else if classification.errorMessage}
      <p role="alert">The labels could not be predicted: {classification.errorMessage}.</p>
    {:else}
      <progress
        aria-label="Classifying"
        value={finished ? classification.progress : run.step / run.steps}
      ></progress>
      <p class="caption">
        {finished ? "Classifying…" : "Labels are predicted once the run has taken its last step."}
      </p>
    {/if}
  </section>
  <EmbeddingPanel {stores} {graph} {snapshot} misclassified={result?.misclassified ?? []} />
  <PredictedLabelList {graph} selection={stores.selection} result={classification.result} />
{:else}
  <EmptyState
    title={graph.classes.length === 0
      ? "This graph has no labels"
      : "This graph has only one class"}
  >
    <p>
      Drop its edge list together with a table of its nodes that has a column called class, with at
      least one node of each of two classes. Leave the class empty where it is unknown, and it will
      be predicted.
    </p>
    {#if stores.dataset.upload?.previews.length}
      <button class="link" onclick={() => (stores.dialogs.isImportSummaryOpen = true)}>
        Or choose the column that holds the labels…
      </button>
    {/if}
  </EmptyState>
{/if}

<style>
  section :global(.control) {
    flex: none;
  }

  [role="alert"] {
    color: var(--danger);
  }

  section .link {
    white-space: normal;
  }

  progress {
    width: 100%;
  }

  .scores {
    display: flex;
    gap: 24px;
    margin-top: 6px;
    color: var(--text-muted);
  }

  b {
    color: var(--accent);
    font-size: 20px;
  }
</style>
