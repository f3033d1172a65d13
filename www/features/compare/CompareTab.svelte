<!-- The Compare tab: two to four runs on the open graph, trained in lockstep. -->
<script lang="ts">
  import type { AppStores } from "../../stores/app-stores";
  import { CHARTS, pickFieldValues } from "../../stores/page-fields";
  import {
    MIN_COMPARED_RUNS,
    applyRunOverrides,
    MAX_COMPARED_RUNS,
    parseRunOverrides,
    formatRunOverrides,
  } from "../../stores/run-overrides";
  import ComparisonCurves from "../../widgets/comparison/ComparisonCurves.svelte";
  import EmbeddingCaption from "../../widgets/comparison/EmbeddingCaption.svelte";
  import GraphSamples from "../../widgets/comparison/GraphSamples.svelte";
  import type { MetricName } from "../../widgets/comparison/metrics";
  import ReplaySlider from "../../widgets/comparison/ReplaySlider.svelte";
  import RunColumns from "../../widgets/comparison/RunColumns.svelte";
  import type { SweepPoint, FieldValues } from "../../worker/types";
  import RunOverrideControls from "./RunOverrideControls.svelte";
  import { includeSweepRun } from "./sweep-run";
  import SweepPanel from "./SweepPanel.svelte";

  const { stores }: { stores: AppStores } = $props();

  const CURVE_METRICS: MetricName[] = ["auc", "reconstruction", "active", "logSigma"];

  let showsBlockMatrix = $state(false);

  const { comparison, sweep } = $derived(stores);
  const { source } = $derived(stores.dataset);
  const { values } = $derived(stores.settings);
  const fields = $derived(stores.settings.fields?.run ?? []);
  const runOverrides = $derived(parseRunOverrides(values.lanes ?? ""));
  const runSettings = $derived(applyRunOverrides(pickFieldValues(fields, values), runOverrides));
  const comparisonState = $derived(
    comparison.state?.source === source ? comparison.state : undefined,
  );
  const titles = $derived(
    comparisonState?.snapshot.reports.map(({ model, prior }) => `${model.label}, ${prior.label}`) ??
      [],
  );

  $effect(() => source && comparison.requestRuns({ source, runSettings }));
  $effect(() => comparison.setSpeedMode(values.pace === "full" ? "full" : "watch"));
  $effect(() => () => stores.comparison.setSpeedMode("suspended"));

  const setRunOverrides = (newOverrides: FieldValues[]): void =>
    stores.editor.setValue("lanes", formatRunOverrides(newOverrides));

  /** Restarts every run at the point's `beta`, and adds a run for its `prior` if there is none. */
  function openSweepPoint({ prior, beta }: SweepPoint): void {
    const reports = comparisonState?.snapshot.reports ?? [];
    const newOverrides = includeSweepRun(
      pickFieldValues(fields, values),
      runOverrides,
      reports,
      prior,
    );
    stores.editor.setValues({ beta: String(beta), lanes: formatRunOverrides(newOverrides) });
    stores.run.enqueueTask(async () => {
      if (source) comparison.requestRuns({ source, runSettings });
      comparison.requestReset();
      comparison.startPlayback();
    });
  }
</script>

<div class="panel compare" aria-busy={comparison.isStarting}>
  {#if comparisonState && source}
    <RunColumns
      {comparisonState}
      frame={comparison.replayFrame ?? comparisonState.snapshot.frame}
      plotKind={showsBlockMatrix ? "pi" : "embedding"}
      showsUnits
      selection={stores.selection.nodeSet}
    >
      {#snippet heading(runIndex)}
        {const [overrides, report] = $derived([
          runOverrides[runIndex],
          comparisonState.snapshot.reports[runIndex],
        ])}
        {#if stores.settings.isHidden("lanes")}
          <h2>{titles[runIndex]}</h2>
        {:else if overrides && report}
          <RunOverrideControls
            {fields}
            {overrides}
            {report}
            values={runSettings[runIndex] ?? {}}
            onchange={(newOverrides) => setRunOverrides(runOverrides.with(runIndex, newOverrides))}
            onremove={runOverrides.length > MIN_COMPARED_RUNS
              ? () => setRunOverrides(runOverrides.toSpliced(runIndex, 1))
              : undefined}
          />
        {/if}
      {/snippet}
    </RunColumns>
    {#if !showsBlockMatrix}<EmbeddingCaption {comparisonState} showsUnits />{/if}
    <div class="bar">
      {#if !stores.settings.isHidden("charts")}
        <div class="switch" role="group" aria-label="Charts">
          {#each CHARTS as { name, label, help } (name)}
            <button
              title={help}
              aria-pressed={values.chart === name}
              onclick={() => stores.editor.setValue("chart", name)}
            >
              {label}
            </button>
          {/each}
        </div>
      {/if}
      <ReplaySlider {comparison} />
      {#if !stores.settings.isHidden("lanes")}
        <label class="check" title="Show each run's Π in place of its embedding.">
          <input type="checkbox" bind:checked={showsBlockMatrix} /> Show Π
        </label>
        <button
          class="link"
          title="Train one more model beside these."
          disabled={runOverrides.length >= MAX_COMPARED_RUNS}
          onclick={() => setRunOverrides([...runOverrides, { prior: "none" }])}
        >
          Add a run
        </button>
      {/if}
    </div>
    {#if !stores.settings.isHidden("charts")}
      <div class="lower">
        {#if values.chart === "sweep"}
          <SweepPanel
            {sweep}
            input={{ source, settings: runSettings[0] ?? {} }}
            onopen={openSweepPoint}
            onstart={() => stores.errors.dismissError()}
          />
        {:else if values.chart === "graphs"}
          <GraphSamples {comparison} {comparisonState} {titles} />
        {:else}
          <ComparisonCurves {comparison} {comparisonState} metricNames={CURVE_METRICS} />
        {/if}
      </div>
    {/if}
  {/if}
</div>

<style>
  .compare {
    grid-column: -4 / -1;
  }

  .bar {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 20px;
    padding-top: 8px;
    border-top: 1px solid var(--border);
  }

  .lower {
    display: flex;
    flex: 0 0 max(190px, 26dvh);
    flex-direction: column;
    min-height: 0;
  }

  @media (max-width: 1100px) {
    .compare {
      grid-area: span 2 / 1 / auto / -1;
    }
  }

  @media (max-width: 760px) {
    .compare {
      grid-row: span 4;
    }

    .lower {
      flex-basis: 560px;
    }
  }
</style>
