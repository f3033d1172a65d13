<!-- Reproduces the paper's tables and figures. -->
<script lang="ts">
  import { CORE_VERSION } from "virtual:core-version";
  import DownloadButton from "../../components/DownloadButton.svelte";
  import type { AppStores } from "../../stores/app-stores";
  import { USER_DATASET_NAME } from "../../stores/experiments.svelte";
  import type { PageFields } from "../../stores/page-fields";
  import type { GraphSource, ExperimentStatus } from "../../worker/types";
  import DeleteResultsButton from "./DeleteResultsButton.svelte";
  import ResultPlot from "./ResultPlot.svelte";
  import ResultTableView from "./ResultTableView.svelte";

  const { stores, fields }: { stores: AppStores; fields: PageFields } = $props();

  const dateFormat = new Intl.DateTimeFormat(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });

  let status = $state.raw<ExperimentStatus>();
  let selectedVersion = $state(CORE_VERSION);

  const { experiments } = $derived(stores);
  const { upload } = $derived(stores.dataset);
  const { values } = $derived(stores.settings);
  const { activeTrial } = $derived(experiments);
  const experimentName = $derived(values.part ?? "");
  const hasUserGraph = $derived(!!upload && !stores.dataset.publishedName);
  const availableDatasets = $derived([
    ...fields.datasets,
    ...(hasUserGraph ? [{ name: USER_DATASET_NAME, label: USER_DATASET_NAME }] : []),
  ]);
  // The user can overwrite `checkedNames`. It is reset when another graph is opened.
  let checkedNames = $derived(
    hasUserGraph ? [USER_DATASET_NAME] : [stores.dataset.publishedName ?? "cora"],
  );
  const datasetNames = $derived(
    availableDatasets.map(({ name }) => name).filter((name) => checkedNames.includes(name)),
  );
  const earlierVersions = $derived(experiments.listOutdatedVersions(upload));
  const isEarlierShown = $derived(earlierVersions.some(([version]) => version === selectedVersion));
  const shownVersion = $derived(isEarlierShown ? selectedVersion : CORE_VERSION);
  const fileStem = $derived(isEarlierShown ? `${experimentName}-earlier-release` : experimentName);

  $effect(() => {
    let isCurrent = true;
    void stores.run.engine
      .getExperimentStatus(
        experimentName,
        datasetNames,
        experiments.getResults(upload, shownVersion),
      )
      .then((reply) => isCurrent && (status = reply), stores.errors.reportError);
    return () => (isCurrent = false);
  });

  function startExperiment(): void {
    // Clear the error of a failed trial, which does not apply to the retry.
    stores.errors.dismissError();
    const userGraph = upload;
    const loadDataset = async (datasetName: string): Promise<GraphSource | undefined> =>
      datasetName === USER_DATASET_NAME ? userGraph : stores.loader.fetchDataset(datasetName);
    void experiments.startExperiment(experimentName, status?.pending ?? [], loadDataset);
  }
</script>

<main>
  <aside class="panel">
    <h2>The paper, run again</h2>
    <nav aria-label="Tables and figures">
      {#each fields.experiments as { name, label, help } (name)}
        <button
          class={["row", { highlighted: name === experimentName }]}
          aria-current={name === experimentName}
          onclick={() => stores.editor.setValue("part", name)}
        >
          <b>{label}</b>
          <span class="caption">{activeTrial?.experimentName === name ? "Running…" : help}</span>
        </button>
      {/each}
    </nav>
    {#each availableDatasets as { name, label } (name)}
      <label class="check" title="Give it its columns, and its runs.">
        <input
          type="checkbox"
          checked={checkedNames.includes(name)}
          onchange={() =>
            (checkedNames = checkedNames.includes(name)
              ? checkedNames.filter((other) => other !== name)
              : [...checkedNames, name])}
        />
        {label}
      </label>
    {/each}
    <p class="caption">
      A data set is downloaded when it is first needed. Pubmed's runs take about a minute each. Drop
      your own graph to run it under Cora's settings.
    </p>
    <DeleteResultsButton {experiments} {upload} />
  </aside>

  {#if status}
    {const { table, total, pending } = $derived(status)}
    <section aria-label={table.title}>
      <div class="heading">
        <h2>{table.title}</h2>
        <DownloadButton name="{fileStem}.csv" createContent={() => status?.csv ?? ""} label="CSV" />
        <DownloadButton
          name="{fileStem}.md"
          createContent={() => status?.markdown ?? ""}
          label="Markdown"
        />
      </div>
      <p class="note">{table.note}</p>
      {#if earlierVersions.length > 0}
        <p class="versions caption">
          <select
            aria-label="Release"
            title="The release that computed the results shown."
            value={shownVersion}
            onchange={(event) => (selectedVersion = event.currentTarget.value)}
          >
            <option value={CORE_VERSION}>Results of this release</option>
            {#each earlierVersions as [version, time] (version)}
              <option value={version}>
                Results of an earlier release{time ? `, ${dateFormat.format(time)}` : ""}
              </option>
            {/each}
          </select>
          Your results from an earlier release are kept apart, since the models may have changed.
        </p>
      {/if}
      <div class="status">
        {#if activeTrial?.experimentName === experimentName && !isEarlierShown}
          <button
            class="primary"
            title="The runs that have ended are kept."
            onclick={() => experiments.stopExperiment()}
          >
            Stop
          </button>
          <progress
            aria-label="Reproducing"
            value={total - pending.length + (activeTrial.progress % 1)}
            max={total}
          ></progress>
        {:else if pending.length > 0 && !isEarlierShown}
          <button
            class="primary"
            title="It goes on behind the other tabs."
            onclick={startExperiment}
          >
            {pending.length < total ? "Resume" : "Run"}
          </button>
        {/if}
        <p data-testid="runs">{total - pending.length} of {total} runs</p>
        {#if activeTrial?.experimentName === experimentName}<p class="caption clipped">
            {activeTrial.config?.set}
            {activeTrial.config?.settings}
          </p>{/if}
      </div>
      {#if table.rows.length > 0}<ResultTableView {table} />{/if}
      <div class="figures">
        {#each table.plots as plot (plot.title)}<ResultPlot {plot} />{/each}
      </div>
    </section>
  {/if}
</main>

<style>
  main {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / 204px minmax(0, 1fr);
    gap: 36px;
    min-height: 0;
    padding: 16px var(--gutter);
  }

  nav {
    display: grid;
    gap: 2px;
    margin-bottom: 6px;
  }

  nav button {
    display: grid;
    border: 0;
    text-align: left;
  }

  nav button:not(.highlighted, :hover) {
    background: none;
  }

  b {
    font-weight: 600;
  }

  .versions {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 10px;
  }

  .versions select {
    width: auto;
  }

  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 12px;
    overflow: auto;
  }

  section h2 {
    margin-right: auto;
    font-size: 20px;
  }

  .note {
    max-width: 760px;
    color: var(--text-muted);
    font-size: 14px;
  }

  .status {
    display: flex;
    align-items: center;
    gap: 14px;
    min-height: 38px;
    white-space: nowrap;
  }

  .figures {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(250px, 1fr));
    gap: 16px;
  }

  @media (max-width: 760px) {
    main {
      grid-template: none / minmax(0, 1fr);
    }
  }
</style>
