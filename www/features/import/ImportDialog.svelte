<!-- Imports a graph from text, a URL or a directory. The dialog stays open until one succeeds. -->
<script lang="ts">
  import Dialog from "../../components/Dialog.svelte";
  import { fetchFiles, createPastedFiles, type FileProvider } from "../../datasets/file-sources";
  import { ImportError } from "../../datasets/import-files";
  import type { AppStores } from "../../stores/app-stores";
  import { CancelledError, getErrorMessage } from "../../worker/errors";

  interface Props {
    stores: AppStores;
    text: string;
    url: string;
    onclose: () => void;
  }

  type InputName = "text" | "url" | "directory";

  let { stores, text = $bindable(), url = $bindable(), onclose }: Props = $props();

  let submittedInput = $state<InputName>();
  let importError = $state.raw<unknown>();
  let isMounted = true;

  $effect(() => () => (isMounted = false));

  async function submitInput(
    event: Event,
    input: InputName,
    provideFiles: FileProvider,
  ): Promise<void> {
    event.preventDefault();
    submittedInput = input;
    importError = undefined;
    stores.errors.dismissError();
    try {
      await stores.loader.importFiles(provideFiles);
      if (isMounted) onclose();
    } catch (error) {
      if (!isMounted) stores.errors.reportError(error);
      else if (!(error instanceof CancelledError)) importError = error;
    }
  }

  function submitDirectory(event: Event & { currentTarget: HTMLInputElement }): void {
    const files = [...(event.currentTarget.files ?? [])];
    // Selecting the same directory again must fire another change event.
    event.currentTarget.value = "";
    void submitInput(event, "directory", () =>
      files.filter((file) => !file.webkitRelativePath.includes("/.")),
    );
  }

  function openImportSummary(): void {
    stores.errors.reportError(importError);
    stores.dialogs.isImportSummaryOpen = true;
    onclose();
  }
</script>

{#snippet importStatus(input: InputName)}
  {#if input === submittedInput && importError}
    <p role="alert">{getErrorMessage(importError)}</p>
    {#if importError instanceof ImportError && importError.input.previews.length > 0}
      <button type="button" class="link" title="See the first rows." onclick={openImportSummary}>
        Say how to read it…
      </button>
    {/if}
  {:else if input === submittedInput && stores.loadProgress.stage}
    <p class="caption">
      {stores.loadProgress.stage.text}
      <button type="button" class="link" onclick={() => stores.loadProgress.cancelLoad()}>
        Cancel
      </button>
    </p>
  {/if}
{/snippet}

<Dialog title="Open a graph" {onclose}>
  <form onsubmit={(event) => submitInput(event, "text", () => createPastedFiles(text))}>
    <label>
      Text, such as cells from a spreadsheet
      <textarea rows="7" placeholder="Ann, Bob" required bind:value={text}></textarea>
    </label>
    <button class="primary">Read the text</button>
    {@render importStatus("text")}
  </form>
  <form onsubmit={(event) => submitInput(event, "url", (signal) => fetchFiles(url.trim(), signal))}>
    <label>
      The address of a file
      <input type="text" inputmode="url" placeholder="https://" required bind:value={url} />
    </label>
    <button class="primary">Fetch it</button>
    {@render importStatus("url")}
  </form>
  <label>A folder <input type="file" webkitdirectory onchange={submitDirectory} /></label>
  {@render importStatus("directory")}
</Dialog>

<style>
  form,
  label {
    display: grid;
    gap: 6px;
  }

  button {
    justify-self: start;
  }

  [role="alert"] {
    color: var(--danger);
    overflow-wrap: anywhere;
  }

  textarea {
    padding: 8px;
    border: 1px solid var(--border-strong);
    border-radius: 6px;
    font: inherit;
    resize: vertical;
  }
</style>
