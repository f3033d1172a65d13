<!-- Offers the link, the workspace file and the exports, and lists the stored workspaces. -->
<script lang="ts">
  import { untrack } from "svelte";
  import CopyableUrl from "../../components/CopyableUrl.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import type { AppStores } from "../../stores/app-stores";
  import { getDisplayedRuns } from "../../stores/displayed-runs.svelte";
  import ExportList from "./ExportList.svelte";
  import StoredWorkspaceList from "./StoredWorkspaceList.svelte";

  const { stores }: { stores: AppStores } = $props();

  let runIndex = $state(0);

  const { upload } = $derived(stores.dataset);
  const { values } = $derived(stores.settings);
  const fileStem = $derived(upload?.files[0]?.name.replace(/\.[^.]*$/, "") || values.graph);
  const runs = $derived(getDisplayedRuns()?.runs ?? []);
  const run = $derived(runs[runIndex]);

  // Pause training, so that consecutive downloads are all exported at the same step.
  $effect(() => untrack(() => getDisplayedRuns()?.pauseRuns()));
</script>

<Dialog title="Save and share" onclose={() => (stores.dialogs.isSaveOpen = false)} --width="640px">
  <section>
    <h3>Link</h3>
    <CopyableUrl url={stores.url.href} />
    <p class="caption">
      It holds the settings, the seed and the view{upload
        ? ", and nothing of your files"
        : ", with the built-in graph"}.
    </p>
  </section>

  <section>
    <h3>Workspace and results</h3>
    {#if runs.length > 1}
      <select aria-label="Run to save" bind:value={runIndex}>
        {#each runs as { description }, index (index)}
          <option value={index}>{description}</option>
        {/each}
      </select>
    {:else if run}
      <p class="run" data-testid="saved-run">{run.description}</p>
    {/if}
    {#if run}
      {#key runIndex}
        <ExportList
          {run}
          workspaceName={runs.length > 1 ? `${fileStem}-run-${runIndex + 1}` : `${fileStem}`}
        />
      {/key}
      <p class="caption">
        The results are of the step on screen. Predicted links and labels are saved from their tabs,
        and each figure from the button in its corner.
      </p>
    {:else}
      <p class="caption">
        This screen shows no run. Its tables and figures have their own buttons.
      </p>
    {/if}
  </section>

  <StoredWorkspaceList {stores} />
</Dialog>

<style>
  h3 {
    margin-bottom: 4px;
    font-size: 13px;
    font-weight: 600;
  }

  select,
  .run {
    margin-bottom: 8px;
  }
</style>
