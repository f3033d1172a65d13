<!-- The workspace file and the exports of one run, at its displayed step. -->
<script lang="ts">
  import DownloadButton from "../../components/DownloadButton.svelte";
  import type { DisplayedRun } from "../../stores/displayed-runs.svelte";
  import { getErrorMessage } from "../../worker/errors";

  const { run, workspaceName }: { run: DisplayedRun; workspaceName: string } = $props();

  // The list depends on the model alone, which cannot change while the dialog is open.
  // svelte-ignore state_referenced_locally
  const exportsPromise = run.listExports();
</script>

<dl>
  <dt title="The graph and the whole run. The page and the command line both resume it.">
    Workspace
  </dt>
  <dd>
    <DownloadButton name="{workspaceName}.npivgae" createContent={() => run.saveWorkspace()} />
  </dd>
  {#await exportsPromise then exports}
    {#each exports.filter(([{ name }]) => name !== "tsne") as [{ name, label, help }, files] (name)}
      <dt title={help}>{label}</dt>
      <dd>
        {#each files as file (file)}
          <DownloadButton name={file} createContent={() => run.exportFile(file)} />
        {/each}
      </dd>
    {/each}
  {:catch error}
    <dt>Results</dt>
    <dd role="alert">{getErrorMessage(error)}</dd>
  {/await}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(35%) 1fr;
    gap: 5px 16px;
    margin: 0 0 6px;
    font-size: 12px;
  }

  dd {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 14px;
    margin: 0;
  }
</style>
