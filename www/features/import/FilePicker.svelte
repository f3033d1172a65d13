<!-- The header's buttons for the file picker and the import dialog. -->
<script lang="ts">
  import type { AppStores } from "../../stores/app-stores";
  import ImportDialog from "./ImportDialog.svelte";

  const { stores }: { stores: AppStores } = $props();

  let isDialogOpen = $state(false);
  // The dialog's input is stored in this component, so that closing the dialog retains it.
  let text = $state("");
  let url = $state("");

  function openSelectedFiles({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const files = [...(input.files ?? [])];
    if (files.length > 0) stores.loader.openFiles(() => files);
    // Selecting the same file again, after editing it, must fire another change event.
    input.value = "";
  }
</script>

<p class="hint">Drop a graph anywhere. It stays on your machine.</p>
<button title="Open pasted text, an address or a folder." onclick={() => (isDialogOpen = true)}>
  Text or URL…
</button>
{#if isDialogOpen}<ImportDialog
    {stores}
    bind:text
    bind:url
    onclose={() => (isDialogOpen = false)}
  />{/if}
<label title="An edge list or a graph file, with any tables of its nodes.">
  Open files…<input type="file" multiple onchange={openSelectedFiles} />
</label>

<style>
  .hint {
    color: #c3d2df;
  }

  @media (max-width: 1330px) {
    .hint {
      display: none;
    }
  }

  button {
    padding: 0;
    border: 0;
    background: none;
    font-weight: 550;
  }

  label {
    position: relative;
    padding: 6px 14px;
    border-radius: 6px;
    background: #ffffff;
    color: #1c2733;
    font-weight: 550;
    cursor: pointer;
  }

  label:has(:focus-visible) {
    outline: 2px solid #8cc4f5;
    outline-offset: 2px;
  }

  input {
    position: absolute;
    inset: 0;
    width: 100%;
    opacity: 0;
    pointer-events: none;
  }
</style>
