<!-- The Blocks tab: the block matrix, the memberships and each block's profile. -->
<script lang="ts">
  import { createRateScale } from "../../charts/heatmap/color-scale";
  import ColorBar from "../../charts/heatmap/ColorBar.svelte";
  import Heatmap from "../../charts/heatmap/Heatmap.svelte";
  import EmptyState from "../../components/EmptyState.svelte";
  import BlockPatternList from "../../widgets/BlockPatternList.svelte";
  import type { TabProps } from "../../widgets/tab-props";
  import AdjacencyMatrix from "./AdjacencyMatrix.svelte";
  import BlockProfiles from "./BlockProfiles.svelte";
  import MembershipList from "./MembershipList.svelte";
  import ModelSelectionChart from "./ModelSelectionChart.svelte";

  const { stores, graph, snapshot }: TabProps = $props();

  /** The pixels needed for the heading, the membership bars and a few rows of the node list. */
  const RESERVED_HEIGHT = 210;

  let heatmapsWidth = $state(0);
  let width = $state(0);
  let height = $state(0);

  const { blocks, nodeBlocks, pi, report } = $derived(snapshot);
  const { selection } = $derived(stores);
  const { values } = $derived(stores.settings);
</script>

{#if blocks}
  {const summary = $derived(blocks.view)}
  {const scale = $derived(createRateScale([...pi, ...summary.observed], summary.density))}
  {const matrices = $derived({
    "Π, the model's rates": pi,
    "Observed densities": summary.observed,
  })}
  <section class="panel" aria-label="Rates" bind:clientWidth={heatmapsWidth}>
    <div class="heatmaps">
      {#each Object.entries(matrices) as [label, values] (label)}
        <div class="panel">
          <div class="heading"><h2>{label}</h2></div>
          <Heatmap
            {label}
            {values}
            {scale}
            size={(heatmapsWidth - 12) / 2}
            blocks={{ sizes: summary.profiles.map((profile) => profile.size), selection }}
          />
        </div>
      {/each}
    </div>
    <ColorBar {scale} />
    {#if summary.overlapping}
      <p class="caption">Observed counts put each node in one block, so overlap blurs them.</p>
    {/if}
    <div class="scroll"><BlockPatternList {summary} {selection} /></div>
    <ModelSelectionChart
      {summary}
      isManual={values.latent !== "auto" || values.corrected !== "auto"}
      onselect={(latent, corrected) =>
        stores.editor.setValues({ model: "blocks", latent, corrected })}
    />
  </section>
  <section class="panel" aria-label="Nodes" bind:clientWidth={width} bind:clientHeight={height}>
    <AdjacencyMatrix
      {graph}
      {blocks}
      {nodeBlocks}
      {selection}
      size={Math.min(width, height - RESERVED_HEIGHT)}
    />
    <MembershipList {graph} {blocks} {selection} />
  </section>
  <BlockProfiles {graph} {summary} {selection} />
{:else}
  <EmptyState title="{report.model.label} has no blocks to read">
    <p>
      Its latent units are free numbers, not memberships, whatever the paper calls them. The block
      model's are memberships, and its Π holds real link rates.
    </p>
    <button class="primary" onclick={() => stores.editor.setValue("model", "blocks")}>
      Use the block model
    </button>
  </EmptyState>
{/if}

<style>
  .heatmaps {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 12px;
  }
</style>
