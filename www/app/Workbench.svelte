<!-- The layout of the tabs: the run controls, the graph panel and the open tab. -->
<script lang="ts">
  import Alert from "../components/Alert.svelte";
  import type { AppStores } from "../stores/app-stores";
  import {
    createComparisonDisplay,
    createSingleRunDisplay,
    registerDisplayedRuns,
  } from "../stores/displayed-runs.svelte";
  import type { PageFields } from "../stores/page-fields";
  import PlaybackControls from "../widgets/PlaybackControls.svelte";
  import GraphPanel from "./GraphPanel.svelte";
  import { TAB_LOAD_ERROR, TABS } from "./routes";
  import RunSettings from "./RunSettings.svelte";
  import StepSwitch from "./StepSwitch.svelte";

  const { stores, fields }: { stores: AppStores; fields: PageFields } = $props();

  /** The settings that each compared run sets for itself. */
  const PER_RUN_SETTING_NAMES = ["model", "prior", "sigma0", "floor"];

  const { run, comparison } = $derived(stores);
  const tab = $derived(TABS.find(({ name }) => name === stores.settings.values.view) ?? TABS[0]);
  const isComparing = $derived(tab.name === "compare");
  /** While the summary of a loading graph is displayed, the previous run must be hidden. */
  const pendingSummary = $derived(stores.loadProgress.summary);
  const loop = $derived(isComparing ? comparison : run);
  const columns = $derived([
    ...(stores.settings.isHidden("graph") ? [] : ["204px"]),
    ...tab.columns.map((fraction) => `minmax(0, ${fraction}fr)`),
  ]);

  registerDisplayedRuns(() =>
    isComparing
      ? createComparisonDisplay(comparison, comparison.state)
      : createSingleRunDisplay(run),
  );
</script>

{#if run.graph && run.snapshot}
  {const { report } = $derived(run.snapshot)}
  {const reports = $derived((isComparing && comparison.state?.snapshot.reports) || [report])}
  {#if !stores.settings.isHidden("transport") || !stores.settings.isHidden("settings")}
    <div class="controls">
      {#if !stores.settings.isHidden("transport")}<PlaybackControls
          {loop}
          waiting={!!pendingSummary}
        />{/if}
      {#if !stores.settings.isHidden("settings")}
        <RunSettings
          {stores}
          {fields}
          {reports}
          excludedNames={isComparing ? PER_RUN_SETTING_NAMES : []}
        />
      {/if}
    </div>
  {/if}
  {#if !isComparing}<StepSwitch {run} hidden={!!pendingSummary} />{/if}
  <main
    class={{
      "full-width-panel": isComparing || tab.name === "explore",
      "has-panel": !stores.settings.isHidden("graph"),
    }}
    aria-busy={run.isStarting}
    style:--columns={columns.join(" ")}
  >
    {#if !stores.settings.isHidden("graph")}
      <GraphPanel
        {stores}
        {fields}
        {loop}
        summary={pendingSummary ?? run.graph.summary}
        report={reports[0] ?? report}
      />
    {/if}
    {#await tab.loadComponent() then { default: Tab }}
      {#if !pendingSummary}<Tab {stores} graph={run.graph} snapshot={run.snapshot} />{/if}
    {:catch}
      <Alert text={TAB_LOAD_ERROR} />
    {/await}
  </main>
{/if}

<style>
  .controls {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 10px 28px;
    padding: 10px var(--gutter);
    border-bottom: 1px solid var(--border);
    background: var(--background-subtle);
  }

  main {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / var(--columns);
    gap: 28px;
    min-height: 0;
    padding: 12px var(--gutter) 14px;
  }

  @media (max-width: 1100px) {
    main {
      grid-template: none / repeat(auto-fit, minmax(max(280px, 40%), 1fr));
      grid-auto-rows: 540px;
    }

    /* The graph panel spans its own row, whose height fits its content. */
    .has-panel.full-width-panel {
      grid-template-rows: auto;
    }

    .has-panel.full-width-panel > :global(:first-child) {
      grid-column: 1 / -1;
    }
  }

  @media (max-width: 635px) {
    .has-panel {
      grid-template-rows: auto;
    }
  }
</style>
