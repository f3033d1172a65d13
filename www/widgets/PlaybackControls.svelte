<!-- The reset, play/pause and step buttons, and the step counter. -->
<script lang="ts">
  import type { TrainingLoop } from "../stores/training-loop.svelte";

  const { loop, waiting = false }: { loop: TrainingLoop; waiting?: boolean } = $props();

  const toggleLabel = $derived(loop.playing ? "Pause" : "Play");
</script>

<div class="transport">
  <button aria-label="Reset" title="Back to step 0" onclick={() => loop.requestReset()}>
    <svg viewBox="0 0 24 24">
      <path class="line" d="M6 12.5a6.5 6.5 0 1 0 2-4.7M7.5 4v4.3h4.3" />
    </svg>
  </button>
  <button
    class="play"
    aria-label={toggleLabel}
    title={toggleLabel}
    onclick={() => loop.togglePlaying()}
  >
    <svg viewBox="0 0 24 24">
      <path d={loop.playing ? "M7 5h3.5v14H7zM13.5 5H17v14h-3.5z" : "M8 5l11 7-11 7z"} />
    </svg>
  </button>
  <button
    aria-label="Step"
    title="Take one step"
    disabled={!loop.canStep}
    onclick={() => loop.runSingleStep()}
  >
    <svg viewBox="0 0 24 24"><path d="M6 6l9 6-9 6zM16 6h2.2v12H16z" /></svg>
  </button>
  <div class="count">
    <p class="caption">Step</p>
    <p>
      <strong data-testid="step">{waiting ? 0 : loop.step}</strong>
      <span class="caption">of {Math.max(loop.steps, waiting ? 0 : loop.step)}</span>
    </p>
  </div>
</div>

<style>
  .transport {
    display: flex;
    align-items: center;
    gap: 2px;
    min-width: 204px;
    margin-left: -6px;
  }

  button {
    display: grid;
    flex: none;
    place-content: center;
    width: 32px;
    height: 32px;
    padding: 0;
    border: 0;
    border-radius: 50%;
    background: none;
    color: var(--accent);
  }

  button:enabled:hover {
    box-shadow: inset 0 0 0 24px #7f94a833;
  }

  .play {
    width: 44px;
    height: 44px;
    background: var(--accent);
    color: var(--background);
  }

  svg {
    width: 24px;
    fill: currentColor;
  }

  .line {
    fill: none;
    stroke: currentColor;
    stroke-width: 2;
  }

  .count {
    width: 92px;
    margin-left: 6px;
    line-height: 1.2;
    white-space: nowrap;
  }

  strong {
    font-size: 21px;
    font-weight: 550;
  }
</style>
