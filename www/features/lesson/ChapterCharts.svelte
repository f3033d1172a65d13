<!-- The charts and playback controls of a chapter's runs. -->
<script lang="ts">
  import {
    createComparisonDisplay,
    registerDisplayedRuns,
  } from "../../stores/displayed-runs.svelte";
  import ComparisonCurves from "../../widgets/comparison/ComparisonCurves.svelte";
  import EmbeddingCaption from "../../widgets/comparison/EmbeddingCaption.svelte";
  import GraphSamples from "../../widgets/comparison/GraphSamples.svelte";
  import ReplaySlider from "../../widgets/comparison/ReplaySlider.svelte";
  import RunColumns from "../../widgets/comparison/RunColumns.svelte";
  import PlaybackControls from "../../widgets/PlaybackControls.svelte";
  import type { ChapterSession } from "./chapter-session.svelte";
  import ForwardPass from "./diagrams/ForwardPass.svelte";
  import GaussianMean from "./diagrams/GaussianMean.svelte";
  import ObservedGraph from "./diagrams/ObservedGraph.svelte";

  const { session, isHidden }: { session: ChapterSession; isHidden: (name: string) => boolean } =
    $props();

  const { chapter, comparison, comparisonState } = $derived(session);
  const titles = $derived(chapter.lanes.map(({ label = "" }) => label));
  const isAwaitingAnswer = $derived(session.answer === undefined && !chapter.reveal);

  registerDisplayedRuns(() =>
    createComparisonDisplay(comparison, session.hasRuns ? comparisonState : undefined),
  );
</script>

<div class={["panel chapter-charts", chapter.picture]} data-testid="stage">
  {#if chapter.picture === "gaussian"}
    <GaussianMean {session} />
  {:else if comparisonState}
    <div class="bar">
      {#if !isHidden("transport") && !isAwaitingAnswer}
        <fieldset disabled={!session.result}><PlaybackControls loop={comparison} /></fieldset>
      {/if}
      {#if isAwaitingAnswer}
        <p class="waiting">Not trained yet. Answer the question to start.</p>
      {:else if session.result && chapter.picture !== "trace"}
        <ReplaySlider {comparison} />
      {/if}
    </div>
    {#if chapter.picture === "trace"}
      <ForwardPass {session} {comparisonState} />
    {:else}
      <RunColumns
        {comparisonState}
        frame={comparison.replayFrame ?? comparisonState.snapshot.frame}
        plotKind={chapter.picture}
        showsUnits={chapter.units}
      >
        {#snippet heading(runIndex, { beta })}
          <div class="title">
            <h3 class="clipped">{titles[runIndex]}</h3>
            {#if chapter.picture !== "pi" && !comparisonState.snapshot.reports[runIndex]?.ignored.includes("beta")}
              <span>β = {beta}</span>
            {/if}
          </div>
        {/snippet}
      </RunColumns>
      {#if chapter.picture === "embedding"}<EmbeddingCaption
          {comparisonState}
          showsUnits={chapter.units}
        />{/if}
    {/if}
    {#if !isHidden("charts") && (chapter.gallery || chapter.charts.length > 0)}
      <div class={["lower", { gallery: chapter.gallery }]}>
        {#if chapter.gallery}
          <GraphSamples {comparison} {comparisonState} {titles} />
        {:else}
          <div class="charts">
            {#if chapter.picture === "pi"}<ObservedGraph {comparison} {comparisonState} />{/if}
            <ComparisonCurves {comparison} {comparisonState} metricNames={chapter.charts} />
          </div>
        {/if}
      </div>
    {/if}
  {/if}
</div>

<style>
  .chapter-charts {
    padding: 8px var(--gutter) 12px;
  }

  .bar {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 24px;
    min-height: 44px;
  }

  fieldset {
    margin: 0;
    padding: 0;
    border: 0;
    opacity: 1;
  }

  .waiting {
    color: var(--accent);
    font-size: 14px;
    font-weight: 550;
  }

  .title {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 0 8px;
    font-size: 14px;
    white-space: nowrap;
  }

  h3 {
    color: var(--color);
    font-size: inherit;
    font-weight: 650;
  }

  .lower {
    display: flex;
    flex: 0 0 max(170px, 23dvh);
    flex-direction: column;
    min-height: 0;
    padding-top: 8px;
    border-top: 1px solid var(--border);
  }

  /* On narrow screens the charts stay above the text, and those that do not fit are hidden. */
  @media (max-width: 1100px) {
    .embedding,
    .pi {
      position: sticky;
      top: 0;
      z-index: 3;
      height: 48dvh;
      border-bottom: 1px solid var(--border);
      background: var(--background);
    }

    .chapter-charts :global(.columns) {
      flex: 1;
      grid-auto-flow: column;
      grid-template-rows: minmax(0, 1fr);
      gap: 8px;
    }

    .chapter-charts :global(:is(.units, .embedding-caption)),
    .lower:not(.gallery) {
      display: none;
    }

    .title {
      font-size: 12px;
    }

    .embedding:has(.gallery) {
      position: static;
      height: 900px;
    }

    .gallery {
      flex-basis: 55%;
    }
  }
</style>
