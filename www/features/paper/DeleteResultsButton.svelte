<!-- Deletes the Paper tab's stored results, after a confirmation. -->
<script lang="ts">
  import Dialog from "../../components/Dialog.svelte";
  import type { ExperimentStore } from "../../stores/experiments.svelte";
  import type { GraphSource } from "../../worker/types";

  const { experiments, upload }: { experiments: ExperimentStore; upload?: GraphSource } = $props();

  let isConfirming = $state(false);

  const runCount = $derived(experiments.getAllResults(upload).length);

  function closeDialog(): void {
    isConfirming = false;
  }
</script>

<button
  class="link open"
  title="Results are kept in this browser until then."
  disabled={runCount === 0}
  onclick={() => (isConfirming = true)}
>
  Forget all results
</button>

{#if isConfirming}
  <Dialog title="Forget all results?" onclose={closeDialog} --width="440px">
    <p>
      This erases {runCount === 1 ? "1 run" : `${runCount} runs`} from this browser, across all tables
      and figures. It cannot be undone.
    </p>
    <div>
      <button class="primary" title="Erase nothing." onclick={closeDialog}>Keep them</button>
      {#if experiments.listOutdatedVersions(upload).length > 0}
        <button
          class="link"
          title="Keep the results of this release."
          onclick={() => {
            experiments.deleteOutdatedResults();
            closeDialog();
          }}
        >
          Forget only earlier releases
        </button>
      {/if}
      <button
        class="link"
        title="Erase every result."
        onclick={() => {
          experiments.deleteResults();
          closeDialog();
        }}
      >
        Forget all
      </button>
    </div>
  </Dialog>
{/if}

<style>
  .open {
    align-self: start;
  }

  div {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 18px;
  }
</style>
