<!-- Starts a sweep over β, and plots its points as they finish. -->
<script lang="ts">
  import { getPriorColor } from "../../charts/palette";
  import type { SweepStore } from "../../stores/sweep.svelte";
  import { METRICS } from "../../widgets/comparison/metrics";
  import type { GraphSource, SweepPoint, FieldValues } from "../../worker/types";
  import SweepChart from "./SweepChart.svelte";

  interface Props {
    sweep: SweepStore;
    input: { source: GraphSource; settings: FieldValues };
    onopen: (point: SweepPoint) => void;
    onstart: () => void;
  }

  const { sweep, input, onopen, onstart }: Props = $props();

  const HELP =
    "Trains the first run's model under each prior at rising β, over several seeds, in the background.";
  const RATE_DISTORTION = {
    ...METRICS.reconstruction,
    title: "Distortion (loss) against rate (KL)",
    help: "The reconstruction loss against the KL in nats. Only a proper prior has a KL.",
  };

  const isCurrent = $derived(sweep.matchesInput(input));
  const snapshot = $derived(isCurrent ? sweep.snapshot : undefined);
  const points = $derived(snapshot?.points ?? []);
  const isOutdated = $derived(points.length > 0 && sweep.isOutdated);

  function startSweep(): void {
    onstart();
    void sweep.resumeSweep(input);
  }

  // Cancel a sweep that was started for another graph or other settings.
  $effect(() => void (isCurrent || sweep.cancelSweep()));
</script>

{#if points.length > 0}
  <div class="charts" data-testid="sweep">
    {#each ["auc", "active", "reconstruction"] as const as metricName (metricName)}
      <SweepChart {points} {metricName} metric={METRICS[metricName]} xVariable="beta" {onopen} />
    {/each}
    <SweepChart
      {points}
      metricName="reconstruction"
      metric={RATE_DISTORTION}
      xVariable="rate"
      {onopen}
    />
  </div>
{/if}
<div class={["status caption", points.length === 0 && "empty"]}>
  {#each new Set(points.map(({ prior }) => prior)) as prior (prior)}
    <span class="key" style:--color={getPriorColor(prior)}>{prior}</span>
  {/each}
  <p>
    {#if isOutdated}<strong>From an earlier release.</strong>{/if}
    {snapshot && points.length > 0
      ? `Last step, mean ± standard deviation of ${snapshot.seeds} seeds. Click a point to run it.`
      : HELP}
  </p>
  {#if sweep.isRunning}
    <progress aria-label="Sweeping" value={snapshot?.progress ?? 0}></progress>
    <button
      class="link"
      title="Stop, and keep the points that are done."
      onclick={() => sweep.cancelSweep()}
    >
      Cancel
    </button>
  {:else if snapshot?.progress !== 1 || isOutdated}
    <button class={points.length > 0 ? "link" : "primary"} title={HELP} onclick={startSweep}>
      {isOutdated ? "Run it again" : points.length > 0 ? "Resume the sweep" : "Start the sweep"}
    </button>
  {/if}
</div>

<style>
  .status {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 12px;
  }

  .key {
    text-transform: capitalize;
  }

  p {
    margin-right: auto;
  }

  .empty {
    flex-direction: column;
    gap: 12px;
    margin: auto;
    font-size: 13px;
  }
</style>
