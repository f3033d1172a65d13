<!-- Selects the graph, and shows its summary and the run's status. -->
<script lang="ts">
  import FieldControl from "../components/FieldControl.svelte";
  import { SLIDER_VALUES } from "../components/slider-values";
  import AutosaveStatus from "../features/save/AutosaveStatus.svelte";
  import UndoButton from "../features/save/UndoButton.svelte";
  import type { AppStores } from "../stores/app-stores";
  import { getChoices, type PageFields } from "../stores/page-fields";
  import type { TrainingLoop } from "../stores/training-loop.svelte";
  import type { Report, GraphSummary } from "../worker/types";

  interface Props {
    stores: AppStores;
    fields: PageFields;
    summary: GraphSummary;
    report: Report;
    loop: TrainingLoop;
  }

  const { stores, fields, summary, report, loop }: Props = $props();
  const { upload } = $derived(stores.dataset);
  const { values } = $derived(stores.settings);

  // Updated immediately on input, and reset if the selected graph cannot be opened.
  let selectedGraph = $derived(upload ? "" : (values.graph ?? ""));
  const builtInGraphs = $derived(getChoices(fields.page.graph));
  const countNames = $derived(
    (["nodes", "edges", "features", "classes"] as const).filter((name) => summary[name]),
  );
  const [trainCount, validationCount, testCount] = $derived(report.split);

  function getRunStatus(): string {
    const stepsPerSecond = loop.stepsPerSecond;
    if (stepsPerSecond) {
      const note = loop.stepRate < Infinity ? ", slowed to be seen" : "";
      return `${stepsPerSecond.toFixed(stepsPerSecond < 10 ? 1 : 0)} steps/s${note}.`;
    }
    // `stepsPerSecond` is not measured for a run that was restored or single-stepped.
    if (loop.step === 0) return "Not started.";
    if (loop.finished) return "Finished.";
    return loop.playing ? "Training." : "Paused.";
  }

  function openImportSummary(): void {
    stores.errors.dismissError();
    stores.dialogs.isImportSummaryOpen = true;
  }
</script>

<section class="panel" aria-labelledby="graph-title">
  <div class="heading">
    <h2 id="graph-title">Graph</h2>
    <UndoButton {stores} />
  </div>
  <select
    aria-label="Built-in graph"
    title={fields.page.graph.help}
    value={selectedGraph}
    onchange={(event) =>
      stores.editor.setValue("graph", (selectedGraph = event.currentTarget.value))}
  >
    {#if upload}<option value="" disabled>Your files</option>{/if}
    {#each builtInGraphs as { name, label } (name)}<option value={name}>{label}</option>{/each}
  </select>
  <p class="caption description" data-testid="files">
    {upload
      ? upload.files.map((file) => file.name).join(", ")
      : builtInGraphs.find(({ name }) => name === values.graph)?.help}
  </p>

  {#if stores.dataset.publishedName}
    <button
      class="link"
      title="The widths and steps that the paper uses on this data set."
      onclick={() => stores.editor.applyPaperSettings()}
    >
      Use the paper's settings
    </button>
  {/if}

  {#if stores.dataset.isPlanted}
    {#each fields.planted as field (field.name)}
      <FieldControl
        {field}
        {values}
        sliderValues={SLIDER_VALUES[field.name]}
        onset={(name, text) => stores.editor.setValue(name, text)}
      />
    {/each}
  {/if}

  <dl>
    {#each countNames as name (name)}
      <dt>{name}</dt>
      <dd data-testid={name}>{summary[name]}</dd>
    {/each}
    {#if summary.sides}
      <dt>two sides</dt>
      <dd>{summary.sides.join(" + ")}</dd>
    {/if}
  </dl>

  {#if upload && !stores.loadProgress.summary}
    {#if upload.previews.length > 0}
      <button
        class="link"
        title="See how each column was read, and change it."
        onclick={openImportSummary}
      >
        Columns and roles…
      </button>
    {/if}
    <ul class="caption" aria-label="What was read">
      {#each summary.notes as note, index (index)}<li>{note}</li>{/each}
    </ul>
    {#if upload.options.twoSided || (!summary.sides && upload.previews.some(({ kind }) => kind === "edges"))}
      <label class="check" title="Such as people in one column, and films in the other.">
        <input
          type="checkbox"
          checked={upload.options.twoSided}
          onclick={(event) => {
            event.preventDefault();
            const { files, options } = upload;
            stores.loader.openFiles(() => files, { ...options, twoSided: !options.twoSided });
          }}
        />
        Columns are two kinds of node
      </label>
    {/if}
  {/if}

  <div class="run caption">
    {#if testCount > 0}<p>
        {trainCount} edges train, {validationCount} validate and {testCount} test.
      </p>{/if}
    {#if report.pairs}
      <p title={report.pairs.help}>
        Loss on <strong data-testid="pairs">{report.pairs.label.toLowerCase()}</strong>.
      </p>
    {/if}
    <p data-testid="run-status">{getRunStatus()}</p>
    <AutosaveStatus {stores} />
  </div>
</section>

<style>
  section {
    margin: 0 -4px;
    padding: 0 4px;
    overflow: hidden auto;
    overflow-wrap: anywhere;
  }

  section > :global(*),
  section :global(.control) {
    flex: none;
  }

  h2 {
    flex: none;
  }

  .link {
    align-self: start;
  }

  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 1px 8px;
    margin: 4px 0 0;
    padding-top: 10px;
    border-top: 1px solid var(--border);
  }

  dt {
    color: var(--text-muted);
  }

  dt::first-letter {
    text-transform: uppercase;
  }

  dd {
    margin: 0;
    font-weight: 600;
    text-align: right;
  }

  ul {
    display: grid;
    gap: 4px;
    margin: 0;
    padding-left: 14px;
  }

  .run {
    margin-top: auto;
  }

  strong {
    color: var(--text);
    font-weight: 550;
  }
</style>
