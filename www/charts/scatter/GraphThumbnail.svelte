<!-- A small, static drawing of a graph. `positions` contains interleaved x and y. -->
<script lang="ts">
  import FigureButton from "../figure/FigureButton.svelte";
  import { getCategoryColor } from "../palette";
  import { drawScatter } from "./draw-scatter";
  import { computePixelLayout } from "./pixel-layout";
  import { computeBounds } from "./points";
  import { createScatterFigure } from "./scatter-figure";

  interface Props {
    positions: Float32Array;
    edges: [number, number][];
    /** The class of each node, which determines its color. */
    classes: number[];
  }

  const { positions, edges, classes }: Props = $props();

  let width = $state(0);
  let height = $state(0);

  const encoding = $derived({
    label: "class",
    categories: Int32Array.from(classes),
    getColor: getCategoryColor,
    getName: String,
  });
  const flatEdges = $derived(Uint32Array.from(edges.flat()));

  function drawThumbnail(canvas: HTMLCanvasElement): void {
    drawScatter(canvas, width, height, {
      layout: computePixelLayout(positions, computeBounds(positions), width, height, 4),
      encoding,
      edges: flatEdges,

      isThumbnail: true,
      hideAxes: true,
    });
  }
</script>

<div class="stage" bind:clientWidth={width} bind:clientHeight={height}>
  <canvas aria-label="A drawing of the graph" {@attach drawThumbnail}></canvas>
  <FigureButton
    name="drawing"
    createFigure={() => ({
      ...createScatterFigure(positions, encoding, [], flatEdges),
      hideAxes: true,
    })}
  />
</div>

<style>
  .stage {
    border: 0;
  }
</style>
