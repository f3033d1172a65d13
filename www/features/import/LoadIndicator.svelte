<!-- The stage and progress of the graph that is being loaded, with a Cancel button. -->
<script lang="ts">
  import type { LoadProgress } from "../../stores/load-progress.svelte";

  const { loadProgress }: { loadProgress: LoadProgress } = $props();
</script>

{#if loadProgress.stage}
  {const { text, progress } = $derived(loadProgress.stage)}
  <div>
    <p role="status">{text}</p>
    <button
      class="link"
      title="Keep the graph that is open."
      onclick={() => loadProgress.cancelLoad()}
    >
      Cancel
    </button>
    {#if progress === undefined}
      <progress aria-label={text}></progress>
    {:else}
      <progress aria-label={text} value={progress}></progress>
    {/if}
  </div>
{/if}

<style>
  div {
    position: fixed;
    inset: 45% 0 auto;
    z-index: 4;
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 8px;
    width: 320px;
    margin: auto;
    padding: 16px 20px;
    border-radius: 10px;
    background: var(--background);
    box-shadow: 0 8px 28px #1c273340;
    font-size: 14px;
    /* Delays the indicator, so that it does not flash for a small file. */
    animation: delay-display 0.3s;
  }

  @keyframes delay-display {
    from,
    to {
      visibility: hidden;
    }
  }

  progress {
    grid-column: span 2;
    width: 100%;
  }
</style>
