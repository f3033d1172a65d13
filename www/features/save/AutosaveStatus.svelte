<!-- Shows whether the workspace is saved in the browser, with a button that erases it. -->
<script lang="ts">
  import type { AppStores } from "../../stores/app-stores";

  const { stores }: { stores: AppStores } = $props();
  const { autosave, dialogs } = $derived(stores);
</script>

<p data-testid="kept">
  {#if autosave.status === "saved"}
    Kept in this browser.
    <button
      class="link"
      title="Erase this graph, its files and every run on it from the browser."
      onclick={() => autosave.eraseGraph()}
    >
      Forget
    </button>
  {:else if autosave.status === "erased"}
    Forgotten: a reload will lose it.
    <button class="link" onclick={() => autosave.resumeAutosave()}>Keep it again</button>
  {:else if autosave.status === "failed"}
    <span role="status">
      The browser did not keep this. {autosave.errorMessage} Use Save… for a file.
    </span>
  {/if}
</p>
{#if autosave.history.groups.length > 0}
  <button class="link" onclick={() => (dialogs.isSaveOpen = true)}>Your earlier work…</button>
{/if}

<style>
  span {
    color: var(--danger);
  }
</style>
