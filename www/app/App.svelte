<!-- The root component: the header, the open screen, and the global dialogs and alerts. -->
<script lang="ts">
  import { MediaQuery } from "svelte/reactivity";
  import { setSubtitleProvider } from "../charts/figure/subtitle-context";
  import { setColorScheme } from "../charts/palette";
  import Alert from "../components/Alert.svelte";
  import FileDrop from "../features/import/FileDrop.svelte";
  import FilePicker from "../features/import/FilePicker.svelte";
  import ImportSummary from "../features/import/ImportSummary.svelte";
  import LoadIndicator from "../features/import/LoadIndicator.svelte";
  import { CHAPTER_LOADERS } from "../features/lesson/chapter-loaders";
  import SaveDialog from "../features/save/SaveDialog.svelte";
  import UndoNotice from "../features/save/UndoNotice.svelte";
  import icon from "../icon.svg";
  import { getDisplayedRuns } from "../stores/displayed-runs.svelte";
  import { AppContainer } from "./app-container.svelte";
  import ReleaseNotice from "./ReleaseNotice.svelte";
  import { TAB_LOAD_ERROR, PAGES, TABS } from "./routes";
  import Workbench from "./Workbench.svelte";

  const VIEWS = [...TABS, ...PAGES];
  const stores = new AppContainer({ views: VIEWS, chapterCount: CHAPTER_LOADERS.length });

  const prefersDark = new MediaQuery("prefers-color-scheme: dark");

  const view = $derived(stores.settings.values.view);
  const page = $derived(PAGES.find(({ name }) => name === view));
  const reports = $derived(
    view === "compare" ? stores.comparison.state?.snapshot.reports : [stores.run.snapshot?.report],
  );
  const divergenceMessage = $derived(reports?.find((report) => report?.diverged)?.diverged);

  setSubtitleProvider(() => getDisplayedRuns()?.description);
  stores.autosave.registerEffects();
</script>

<svelte:window onhashchange={() => stores.linkNavigator.handleHashChange()} />

<div class="page">
  {#if !stores.settings.isHidden("header")}
    <header>
      <h1><img src={icon} alt="" width="22" height="22" />npivgae</h1>
      <p class="tagline">See a graph autoencoder learn</p>
      <nav aria-label="Views">
        {#each VIEWS as { name, label, help } (name)}
          <button
            title={help}
            aria-current={name === view}
            onclick={() => stores.editor.setValue("view", name)}
          >
            {label}
          </button>
        {/each}
      </nav>
      <FilePicker {stores} />
      <button
        class="bare save"
        title="Share a link, save the workspace, or export results."
        onclick={() => (stores.dialogs.isSaveOpen = true)}
      >
        Save…
      </button>
    </header>
  {/if}
  <FileDrop onopen={(provideFiles) => stores.loader.openFiles(provideFiles)} />

  <!-- Canvases read their colors when they mount, so a new color scheme remounts them. -->
  {#key setColorScheme(prefersDark.current)}
    {#if stores.settings.fields && page}
      {#await page.loadComponent() then { default: Page }}
        <Page {stores} fields={stores.settings.fields} />
      {:catch}
        <Alert text={TAB_LOAD_ERROR} />
      {/await}
    {:else if stores.settings.fields}
      <Workbench {stores} fields={stores.settings.fields} />
    {/if}
  {/key}

  <LoadIndicator loadProgress={stores.loadProgress} />
  {#if stores.dialogs.isSaveOpen}<SaveDialog {stores} />{/if}
  <ReleaseNotice />

  {#if stores.dialogs.isImportSummaryOpen}
    <ImportSummary {stores} />
  {:else if stores.errors.message}
    <Alert text={stores.errors.message} onclose={() => stores.errors.dismissError()}>
      {#if stores.errors.rejectedImport}
        <button
          class="link"
          title="See the first rows."
          onclick={() => (stores.dialogs.isImportSummaryOpen = true)}
        >
          Say how to read it…
        </button>
      {/if}
    </Alert>
  {:else if stores.restorer.crashedWorkspace}
    {const { title = "this link", openWorkspace } = $derived(stores.restorer.crashedWorkspace)}
    <Alert
      text="This tab stopped while it was working on {title}, perhaps for lack of memory, so that was not opened again."
      onclose={() => (stores.restorer.crashedWorkspace = undefined)}
    >
      <button
        class="link"
        onclick={() => {
          openWorkspace();
          stores.restorer.crashedWorkspace = undefined;
        }}
      >
        Open it anyway
      </button>
    </Alert>
  {:else if divergenceMessage && !page}
    <Alert text={divergenceMessage} />
  {:else if page || stores.settings.isHidden("graph")}
    <UndoNotice {stores} />
  {/if}
</div>

<style>
  .page {
    display: flex;
    flex-direction: column;
    height: 100dvh;
    min-height: 620px;
  }

  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 16px;
    padding: 9px var(--gutter);
    background: #12293d;
    color: #ffffff;
  }

  h1 {
    display: flex;
    align-items: center;
    gap: 9px;
    font-size: 19px;
    font-weight: 650;
    letter-spacing: -0.02em;
  }

  .save {
    font-weight: 550;
  }

  .tagline {
    color: #c3d2df;
  }

  nav {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;
    margin-inline: auto;
  }

  nav button {
    padding: 5px clamp(7px, 0.8vw, 16px);
    border: 0;
    border-radius: 6px;
    background: none;
    color: #c3d2df;
    font-size: 14px;
    font-weight: 550;
  }

  nav button:hover,
  nav [aria-current="true"] {
    background: #ffffff26;
    color: #ffffff;
  }

  @media (max-width: 1700px) {
    .tagline {
      display: none;
    }
  }

  @media (max-width: 1100px) {
    .page {
      height: auto;
    }
  }

  @media (max-width: 1000px) {
    h1 {
      margin-right: auto;
    }

    nav {
      flex-basis: 100%;
      order: 1;
    }
  }

  @media (max-width: 480px) {
    header {
      column-gap: 10px;
      padding-inline: 14px;
    }
  }
</style>
