<!-- Lists the stored workspaces other than this tab's, by graph. -->
<script lang="ts">
  import { onMount } from "svelte";
  import type { StoredWorkspaceMetadata } from "../../persistence/workspace-store";
  import type { AppStores } from "../../stores/app-stores";
  import { getChoices } from "../../stores/page-fields";

  const { stores }: { stores: AppStores } = $props();
  const { autosave } = $derived(stores);
  const timeFormat = new Intl.DateTimeFormat(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });

  /** The key of the group whose erasure awaits confirmation. */
  let confirmingKey = $state<string>();

  onMount(() => autosave.history.refreshWorkspaces());

  function formatRunSummary({ values, step, compareStep }: StoredWorkspaceMetadata): string {
    if (compareStep) return `Compare, step ${compareStep}`;
    const field = stores.settings.fields?.run.find(({ name }) => name === "model");
    const model = field && getChoices(field).find(({ name }) => name === values.model);
    return `${model?.label ?? values.model}, step ${step}`;
  }

  function openRun(id: string): void {
    stores.restorer.openStoredWorkspace(id);
    stores.dialogs.isSaveOpen = false;
  }
</script>

{#if autosave.history.groups.length > 0}
  <section>
    <h3>Also kept in this browser</h3>
    <ul class="plain" aria-label="Kept workspaces">
      {#each autosave.history.groups as { key, runs } (key)}
        <li>
          <p class="heading">
            <span class="clipped title">{runs[0] && stores.settings.getGraphTitle(runs[0])}</span>
            {#if confirmingKey === key}
              <span class="caption">Erase this graph and every run on it?</span>
              <button class="link" onclick={() => autosave.eraseGraph(key)}>Erase</button>
              <button
                class="link"
                onclick={() => (confirmingKey = undefined)}
                {@attach (button) => button.focus()}
              >
                Cancel
              </button>
            {:else}
              <button class="link" onclick={() => (confirmingKey = key)}>Forget</button>
            {/if}
          </p>
          {#each runs as run (run.id)}
            <p class="heading run">
              <span class="clipped title">{formatRunSummary(run)}</span>
              <span class="caption">{timeFormat.format(run.time)}</span>
              <button class="link" onclick={() => openRun(run.id)}>Open</button>
            </p>
          {/each}
        </li>
      {/each}
    </ul>
  </section>
{/if}

<style>
  h3 {
    margin-bottom: 4px;
    font-size: 13px;
    font-weight: 600;
  }

  li + li {
    border-top: 1px solid var(--border);
  }

  .title {
    flex: 1;
  }

  .run {
    min-height: 24px;
    padding-left: 14px;
    font-size: 12px;
  }
</style>
