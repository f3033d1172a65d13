<!-- Names the displayed step, and switches between the selected checkpoint and the last step. -->
<script lang="ts">
  import type { RunController } from "../stores/run.svelte";
  import type { StepChoice } from "../worker/types";

  const { run, hidden }: { run: RunController; hidden: boolean } = $props();

  const CHOICES: { choice: StepChoice; label: string; help: string }[] = [
    {
      choice: "picked",
      label: "Picked step",
      help: "The latest step whose validation AUC is not clearly below the best.",
    },
    { choice: "last", label: "Last step", help: "The step at which training stopped." },
  ];

  const report = $derived(run.snapshot?.report);
  const stepByChoice = $derived({ picked: report?.picked.step, last: report?.current.step });
</script>

<div class="bar" style:visibility={hidden ? "hidden" : undefined}>
  <p class="caption">
    Showing <strong data-testid="displayed-run">{run.snapshot?.description}</strong>
  </p>
  {#if !run.playing && stepByChoice.picked !== stepByChoice.last}
    <div class="switch" role="group" aria-label="Displayed step">
      {#each CHOICES as { choice, label, help } (choice)}
        <button
          title="{help} Views, figures and exports follow this choice."
          aria-pressed={run.snapshot?.stepChoice === choice}
          onclick={() => run.selectStep(choice)}
        >
          {label}
          {stepByChoice[choice]}
        </button>
      {/each}
    </div>
  {/if}
</div>

<style>
  .bar {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 16px;
    min-height: 30px;
    margin-bottom: -12px;
    padding: 4px var(--gutter) 0;
  }

  strong {
    color: var(--text);
    font-weight: 550;
  }
</style>
