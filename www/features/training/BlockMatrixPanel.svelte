<!-- The heatmap of the block matrix Π, with a caption on its meaning for the model. -->
<script lang="ts">
  import { formatCount } from "../../charts/format";
  import { createRateScale, createSignedScale } from "../../charts/heatmap/color-scale";
  import ColorBar from "../../charts/heatmap/ColorBar.svelte";
  import Heatmap from "../../charts/heatmap/Heatmap.svelte";
  import type { SelectionStore } from "../../stores/selection.svelte";
  import BlockPatternList from "../../widgets/BlockPatternList.svelte";
  import type { RunSnapshot } from "../../worker/types";

  interface Props {
    snapshot: RunSnapshot;
    selection: SelectionStore;
    onselectmodel: (name: string) => void;
  }

  const { snapshot, selection, onselectmodel }: Props = $props();

  /** The pixels needed for the heading, the legend and a few lines of text. */
  const RESERVED_HEIGHT = 200;

  let width = $state(0);
  let height = $state(0);

  const { pi, report } = $derived(snapshot);
  const summary = $derived(snapshot.blocks?.view);
  const rowCount = $derived(Math.sqrt(pi.length));
  const size = $derived(Math.min(width, height - RESERVED_HEIGHT));
  const scale = $derived(
    summary
      ? createRateScale([...pi, ...summary.observed], summary.density)
      : createSignedScale(pi),
  );
</script>

<section
  class="panel"
  aria-labelledby="pi-title"
  data-testid="pi"
  bind:clientWidth={width}
  bind:clientHeight={height}
>
  <div class="heading">
    <h2 id="pi-title">Block matrix Π</h2>
    <button class="link" onclick={() => onselectmodel(summary ? "npivgae" : "blocks")}>
      {summary ? "See the paper's Π" : "See a readable Π"}
    </button>
  </div>
  <div class="panel heatmap" style:width="{size}px">
    <Heatmap
      label="Heat-map of Π"
      values={pi}
      {scale}
      {size}
      blocks={summary && { sizes: summary.profiles.map((profile) => profile.size), selection }}
    />
    <ColorBar {scale} />
  </div>
  <div class="panel scroll">
    {#if summary}
      <p class="caption">Links per pair of nodes, among {formatCount(rowCount, "block")}.</p>
      <BlockPatternList {summary} {selection} />
    {:else if report.model.name === "npivgae"}
      <p class="caption">
        {rowCount} × {rowCount} latent units. A link's logit is z<sub>i</sub><sup>T</sup> Π z<sub>
          j
        </sub>. The paper reads Π as how strongly blocks link, but its equations do not make it so:
        mixing the units changes Π and no prediction, so Π mostly echoes its start, the identity.
      </p>
    {:else if report.model.name === "tadw"}
      <p class="caption">
        TADW has two vectors for each node, w and b, and scores a link by w<sub>i</sub> · b<sub>
          j
        </sub>
        + w<sub>j</sub> · b<sub>i</sub>. So its Π swaps the two halves, and is not learned.
      </p>
    {:else}
      <p class="caption">
        {rowCount} × {rowCount} latent units. This model scores a link by the dot product z<sub>
          i
        </sub><sup> T </sup>
        z<sub>j</sub>, so its Π is the identity and stays so. NPIVGAE learns Π.
      </p>
    {/if}
  </div>
</section>

<style>
  section {
    flex: 1 1 0;
  }

  .heatmap {
    flex: none;
  }

  sub,
  sup {
    line-height: 0;
  }
</style>
