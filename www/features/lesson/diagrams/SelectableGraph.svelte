<!-- A small graph in SVG. A click selects a node. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { computePixelLayout } from "../../../charts/scatter/pixel-layout";
  import { type Bounds, getPoint } from "../../../charts/scatter/points";

  interface Props {
    positions: Float32Array;
    bounds: Bounds;
    names: string[];
    getColor: (node: number) => string;
    selectedNode: number;
    onselect: (node: number) => void;
    edges?: [number, number][];
    /** Returns the opacity, from 0 to 1, of the line from `selectedNode` to `node`. */
    getLinkOpacity?: (node: number) => number;
    /** Drawn over the nodes. `toPixel` maps data coordinates, and `scale` is pixels per unit. */
    overlay?: Snippet<[toPixel: (point: number[]) => [number, number], scale: number]>;
  }

  const {
    positions,
    bounds,
    names,
    getColor,
    selectedNode,
    onselect,
    edges = [],
    getLinkOpacity,
    overlay,
  }: Props = $props();

  let width = $state(0);
  let height = $state(0);

  const { pixels, ruler } = $derived(computePixelLayout(positions, bounds, width, height));
  const toPixel = ([x = 0, y = 0]: number[]): [number, number] =>
    getPoint(computePixelLayout(Float32Array.of(x, y), bounds, width, height).pixels, 0);
  const formatSegment = (source: number, target: number): string =>
    `M${getPoint(pixels, source).join()}L${getPoint(pixels, target).join()}`;
</script>

<div class="stage" bind:clientWidth={width} bind:clientHeight={height}>
  <svg {width} {height}>
    <path
      class="edges"
      d={edges.map(([source, target]) => formatSegment(source, target)).join("")}
    />
    {#each getLinkOpacity ? names.keys() : [] as node (node)}
      <path class="link" d={formatSegment(selectedNode, node)} opacity={getLinkOpacity?.(node)} />
    {/each}
    {#each names as name, node (node)}
      {const [cx, cy] = $derived(getPoint(pixels, node))}
      <circle
        class={{ selected: node === selectedNode }}
        {cx}
        {cy}
        r={overlay ? 3.5 : node === selectedNode ? 7.5 : 5}
        fill={getColor(node)}
        role="button"
        tabindex="0"
        onclick={() => onselect(node)}
        onkeydown={(event) => event.key === "Enter" && onselect(node)}
      >
        <title>{name}</title>
      </circle>
    {/each}
    <g class="overlay">{@render overlay?.(toPixel, ruler.pixels / ruler.units)}</g>
  </svg>
</div>

<style>
  svg {
    position: absolute;
  }

  .overlay {
    pointer-events: none;
  }

  .edges {
    stroke: var(--border-strong);
  }

  .link {
    stroke: var(--text);
    stroke-width: 1.3;
  }

  circle {
    stroke: var(--background);
    cursor: pointer;
  }

  .selected {
    stroke: var(--text);
    stroke-width: 2;
  }
</style>
