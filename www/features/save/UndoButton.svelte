<!-- Reopens the graph or run that the last destructive action replaced. -->
<script lang="ts">
  import type { AppStores } from "../../stores/app-stores";

  const { stores }: { stores: AppStores } = $props();
  const target = $derived(stores.autosave.undoTarget);
</script>

{#if target}
  {const title = $derived(stores.settings.getGraphTitle(target.info))}
  {const step = $derived(target.info.compareStep || target.info.step)}
  <button
    class="link clipped"
    data-testid="undo"
    title="Reopen {title} at step {step}, with its settings."
    onclick={() => stores.restorer.undoReplacement()}
  >
    Back to {target.source === stores.dataset.source ? `step ${step}` : title}
  </button>
{/if}
