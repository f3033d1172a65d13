<!-- A slider that replays an earlier step of the compared runs. -->
<script lang="ts">
  import type { ComparisonController } from "../../stores/comparison.svelte";

  const { comparison }: { comparison: ComparisonController } = $props();
</script>

<label class="caption" title="Drag to an earlier step. Play continues from there.">
  Replay
  <input
    type="range"
    max={comparison.step}
    value={comparison.replayFrame ? comparison.replayStep : comparison.step}
    disabled={comparison.step === 0 || comparison.restoreTargetStep !== undefined}
    oninput={(event) => comparison.seekToStep(event.currentTarget.valueAsNumber)}
  />
  <span>
    step <output data-testid="replayed">{comparison.replayFrame?.step ?? comparison.step}</output>
  </span>
</label>
{#if comparison.restoreTargetStep !== undefined}
  <p class="caption" role="status" title="The saved runs are trained again. Reset cancels this.">
    Restoring to step {comparison.restoreTargetStep}…
  </p>
{:else if comparison.changeSteps.length > 0}
  <p
    class="caption"
    title="A line on the curves marks it. Reset to train under the present settings throughout."
  >
    Changed at step {comparison.changeSteps.at(-1)}
  </p>
{/if}

<style>
  label {
    display: flex;
    flex: 1 1 220px;
    align-items: center;
    gap: 8px;
    white-space: nowrap;
  }

  input {
    flex: 1;
    min-width: 0;
  }

  span {
    min-width: 56px;
  }
</style>
