<!-- Shows how the files were read, or why they were rejected, and lets the user change the options. -->
<script lang="ts">
  import Dialog from "../../components/Dialog.svelte";
  import type { AppStores } from "../../stores/app-stores";
  import type { ImportOptions } from "../../worker/types";
  import TablePreview from "./TablePreview.svelte";

  const { stores }: { stores: AppStores } = $props();

  const { upload } = $derived(stores.dataset);
  const { rejectedImport, message: errorMessage } = $derived(stores.errors);
  // Each error creates a new object, which resets the controls to the current options.
  const input = $derived(rejectedImport ?? (upload && { ...upload, errorMessage }));

  function reimportFiles(options: ImportOptions): void {
    const { files = [] } = input ?? {};
    stores.loader.openFiles(() => files, options);
  }
</script>

<Dialog
  title="Import summary"
  onclose={() => (stores.dialogs.isImportSummaryOpen = false)}
  --width="900px"
>
  {#if errorMessage}
    <p class="error" role="alert">{errorMessage}</p>
  {:else if upload}
    <p><b>{upload.summary.nodes} nodes and {upload.summary.edges} edges.</b></p>
    <ul>
      {#each upload.summary.notes as note, index (index)}<li>{note}</li>{/each}
    </ul>
  {/if}
  {#if input}
    {#each input.previews as preview, index (index)}
      <TablePreview preview={{ ...preview }} options={input.options} onchange={reimportFiles} />
    {/each}
  {/if}
</Dialog>

<style>
  .error {
    color: var(--danger);
  }

  ul {
    margin: -8px 0 0;
    padding-left: 18px;
    overflow-wrap: anywhere;
  }
</style>
