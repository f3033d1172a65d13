<!-- An interactive scatter plot of the nodes, with zoom, hover, and click and lasso selection. -->
<script lang="ts">
  import { polygonContains } from "d3-polygon";
  import type { Snippet } from "svelte";
  import FigureButton from "../../charts/figure/FigureButton.svelte";
  import { formatNumber, formatCount } from "../../charts/format";
  import type { ColorEncoding } from "../../charts/scatter/color-encoding";
  import { drawScatter, type WhatIfOverlay } from "../../charts/scatter/draw-scatter";
  import { createCellHighlight, createNodeHighlight } from "../../charts/scatter/highlight";
  import { computePixelLayout } from "../../charts/scatter/pixel-layout";
  import {
    computeBounds,
    type Bounds,
    findNearestPoint,
    getPoint,
  } from "../../charts/scatter/points";
  import { createScatterFigure } from "../../charts/scatter/scatter-figure";
  import { CLICK_TOLERANCE_PIXELS, attachZoom } from "../../charts/scatter/zoom";
  import Tooltip from "../../components/Tooltip.svelte";
  import type { SelectionStore } from "../../stores/selection.svelte";
  import type { GraphView, RunSnapshot } from "../../worker/types";

  interface Props {
    name: string;
    graph: GraphView;
    snapshot: RunSnapshot;
    selection: SelectionStore;
    encoding: ColorEncoding;
    /** Interleaved x and y of each node. NaN omits a node. */
    points: Float32Array;
    /** Set if the coordinates are not arbitrary. Enables the axes and the scale bar. */
    dataBounds?: Bounds;
    edges?: Uint32Array;
    crossedNodes?: number[];
    overlay?: WhatIfOverlay;
    children?: Snippet;
  }

  const {
    name,
    graph,
    snapshot,
    selection,
    encoding,
    points,
    dataBounds,
    edges,
    crossedNodes,
    overlay,
    children,
  }: Props = $props();

  const HOVER_RADIUS_PIXELS = 12;
  /** The plot margin in pixels, which prevents nodes from overlapping the buttons at the top. */
  const MARGIN = 28;

  let width = $state(0);
  let height = $state(0);
  let pointer = $state<[number, number]>();
  let zoom = $state.raw({ k: 1, x: 0, y: 0 });
  let isLassoMode = $state(false);
  let lassoPoints = $state.raw<[number, number][]>();
  let wasShiftPressed = false;
  let resetZoom: (() => void) | undefined;

  /** Includes the new node of a what-if edit, which can lie outside the other nodes' bounds. */
  const bounds = $derived.by((): Bounds => {
    const [left, right, bottom, top] = dataBounds ?? computeBounds(points);
    return computeBounds(
      Float32Array.of(left, bottom, right, top, ...(overlay?.newNode?.position ?? [])),
    );
  });
  const layout = $derived(computePixelLayout(points, bounds, width, height, MARGIN, zoom));
  const hoveredNode = $derived(
    pointer && !lassoPoints
      ? findNearestPoint(layout.pixels, ...pointer, HOVER_RADIUS_PIXELS)
      : undefined,
  );
  const centerNode = $derived(hoveredNode ?? selection.hoveredNode ?? selection.singleNode);
  const highlight = $derived.by(() => {
    if (selection.hoveredCell)
      return createCellHighlight(graph.edges, snapshot.nodeBlocks, selection.hoveredCell);
    if (selection.nodes.length > 1)
      return { nodes: selection.nodes, edges: [], center: centerNode };
    return centerHighlight;
  });
  const centerHighlight = $derived(
    centerNode === undefined ? undefined : createNodeHighlight(graph.edges, centerNode),
  );

  const startsLasso = (event: MouseEvent): boolean => isLassoMode || event.shiftKey;
  const getEventPoint = (event: MouseEvent): [number, number] => [event.offsetX, event.offsetY];

  function handlePointerDown(event: PointerEvent & { currentTarget: HTMLElement }): void {
    wasShiftPressed = event.shiftKey;
    if (event.button !== 0 || !startsLasso(event)) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    lassoPoints = [getEventPoint(event)];
  }

  function handlePointerMove(event: PointerEvent): void {
    pointer = getEventPoint(event);
    if (lassoPoints) lassoPoints = [...lassoPoints, pointer];
  }

  /** With Shift, nodes are added to the selection. A lasso around no node changes nothing. */
  function finishSelection(event: MouseEvent): void {
    const polygon = lassoPoints ?? [];
    const isAdditive = wasShiftPressed || event.shiftKey;
    const [startX, startY] = polygon[0] ?? getEventPoint(event);
    lassoPoints = undefined;
    isLassoMode = false;
    wasShiftPressed = false;
    if (polygon.some(([x, y]) => Math.hypot(x - startX, y - startY) > CLICK_TOLERANCE_PIXELS)) {
      const isInside = (node: number): boolean =>
        polygonContains(polygon, getPoint(layout.pixels, node));
      const enclosed = [...graph.names.keys()].filter(isInside);
      if (enclosed.length === 0) return;
      selection.nodes = isAdditive
        ? selection.nodes.concat(enclosed.filter((node) => !selection.nodeSet.has(node)))
        : enclosed;
      return;
    }
    const clicked = findNearestPoint(layout.pixels, startX, startY, HOVER_RADIUS_PIXELS);
    if (clicked !== undefined) selection.selectNode(clicked, isAdditive);
    else if (!isAdditive) selection.nodes = [];
  }

  function formatNodeTooltip(node: number): string {
    const label = graph.classes[graph.labels[node] ?? -1];
    const block = `${snapshot.blocks ? "block" : "largest unit"} ${snapshot.nodeBlocks[node]}`;
    const parts = [
      block,
      label && `label ${label}`,
      formatCount(centerHighlight?.nodes.length ?? 0, "edge"),
    ];
    return parts.filter((part) => part !== undefined).join(" · ");
  }

  function drawPlot(canvas: HTMLCanvasElement): void {
    drawScatter(canvas, width, height, {
      layout,
      encoding,
      edges,
      highlight,
      crossedNodes,
      overlay,
      hideAxes: !dataBounds,
    });
  }

  // Reset the zoom when `graph` changes.
  $effect(() => void (graph && resetZoom?.()));
</script>

<div class="stage" bind:clientWidth={width} bind:clientHeight={height}>
  <canvas
    tabindex="0"
    aria-label="{name}. Plus and minus zoom, and the arrow keys pan."
    class={{ "lasso-mode": isLassoMode, "captures-touch": isLassoMode || zoom.k > 1 }}
    onpointerdown={handlePointerDown}
    onpointermove={handlePointerMove}
    onpointerup={(event) => lassoPoints && event.pointerType === "touch" && finishSelection(event)}
    onpointercancel={() => (lassoPoints = undefined)}
    onpointerleave={() => (pointer = undefined)}
    onclick={finishSelection}
    onkeydown={({ key }) => key === "Escape" && (selection.nodes = [])}
    {@attach (canvas) =>
      void (resetZoom = attachZoom(canvas, startsLasso, (transform) => (zoom = transform)))}
    {@attach drawPlot}
  ></canvas>
  {#if lassoPoints}<svg {width} {height}><polygon points={lassoPoints.join(" ")} /></svg>{/if}
  <p class="tools">
    <button
      class="link"
      title="Draw round some nodes to select them, or hold Shift to add them. Scroll to zoom."
      aria-pressed={isLassoMode}
      onclick={() => (isLassoMode = !isLassoMode)}
    >
      Lasso
    </button>
    {#if zoom.k > 1}<button class="link" onclick={() => resetZoom?.()}>Zoom out</button>{/if}
    {#if selection.nodes.length > 0}
      <button class="link" onclick={() => (selection.nodes = [])}>
        Clear {selection.nodes.length} selected
      </button>
    {/if}
  </p>
  <FigureButton
    {name}
    createFigure={() => ({
      ...createScatterFigure(points, encoding, graph.names, edges),
      hideAxes: !dataBounds,
    })}
  />
  {#if dataBounds}<p class="ruler caption" style:width="{layout.ruler.pixels}px">
      {formatNumber(layout.ruler.units)}
    </p>{/if}
  {@render children?.()}
  {#if hoveredNode !== undefined}
    {const [x, y] = $derived(getPoint(layout.pixels, hoveredNode))}
    <Tooltip
      {x}
      {y}
      parentWidth={width}
      title={graph.names[hoveredNode] ?? ""}
      detail={formatNodeTooltip(hoveredNode)}
    />
  {/if}
</div>

<style>
  canvas {
    touch-action: pan-y;
  }

  .captures-touch {
    touch-action: none;
  }

  .lasso-mode {
    cursor: crosshair;
  }

  svg {
    position: absolute;
    fill: #2f80c922;
    stroke: var(--link);
    pointer-events: none;
  }

  .tools {
    position: absolute;
    top: 4px;
    left: 4px;
    display: flex;
    gap: 4px;
  }

  .tools button {
    padding: 3px 6px;
    border-radius: 5px;
    background: var(--background);
  }

  .tools [aria-pressed="true"] {
    background: var(--background-highlight);
  }
</style>
