<!-- Offers Undo on pages without the graph panel, until it is dismissed or the view is left. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { AppStores } from "../../stores/app-stores";
  import UndoButton from "./UndoButton.svelte";

  const { stores }: { stores: AppStores } = $props();

  let dismissedTarget = $state.raw(untrack(() => stores.autosave.undoTarget));
  const target = $derived(stores.autosave.undoTarget);
</script>

{#if target && target !== dismissedTarget}
  <p>
    <UndoButton {stores} />
    <button class="link" aria-label="Hide" onclick={() => (dismissedTarget = target)}>×</button>
  </p>
{/if}

<style>
  p {
    position: fixed;
    bottom: 16px;
    left: 50%;
    z-index: 4;
    display: flex;
    gap: 12px;
    max-width: min(420px, 100vw - 32px);
    padding: 8px 14px;
    border: 1px solid var(--border-strong);
    border-radius: 8px;
    background: var(--background);
    translate: -50%;
  }
</style>
