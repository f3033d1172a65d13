<!-- The adjacency matrix sorted by block, above a membership bar for each node. -->
<script lang="ts">
  import FigureButton from "../../charts/figure/FigureButton.svelte";
  import { formatPercent } from "../../charts/format";
  import BlockAxis from "../../charts/heatmap/BlockAxis.svelte";
  import { computeRowBounds, findRowAtFraction } from "../../charts/heatmap/draw-heatmap";
  import Tooltip from "../../components/Tooltip.svelte";
  import type { SelectionStore } from "../../stores/selection.svelte";
  import type { BlockSnapshot, GraphView } from "../../worker/types";
  import {
    type AdjacencyScene,
    drawAdjacency,
    drawMemberships,
    MAX_DRAWN_EDGES,
  } from "./draw-adjacency";
  import { createAdjacencyFigure, createMembershipFigure } from "./figures";
  import { findNodeAtFraction, getMemberships } from "./memberships";

  interface Props {
    graph: GraphView;
    blocks: BlockSnapshot;
    nodeBlocks: Uint32Array;
    selection: SelectionStore;
    size: number;
  }

  const { graph, blocks, nodeBlocks, selection, size }: Props = $props();

  const BAR_HEIGHT = 36;

  let matrixPointer = $state<{ x: number; y: number }>();
  let barsPointerX = $state<number>();

  const matrixSize = $derived(Math.max(size - 16, 1));
  const blockBounds = $derived(
    computeRowBounds(
      blocks.view.profiles.map((profile) => profile.size),
      0,
    ),
  );
  const scene: AdjacencyScene = $derived({
    blocks,
    nodeBlocks,
    blockBounds,
    hoveredCell: selection.hoveredCell,
    hoveredNode: selection.hoveredNode,
    selectedNodes: selection.nodeSet,
  });
  const getNodeNameAtPixel = (pixel: number): string =>
    graph.names[findNodeAtFraction(blocks.order, pixel / matrixSize)] ?? "";

  function setMatrixPointer(pointer: typeof matrixPointer): void {
    matrixPointer = pointer;
    const cell =
      pointer &&
      ([
        findRowAtFraction(blockBounds, pointer.y / matrixSize),
        findRowAtFraction(blockBounds, pointer.x / matrixSize),
      ] as const);
    if (String(cell) !== String(selection.hoveredCell)) selection.hoveredCell = cell;
  }

  function setBarsPointer(x: number | undefined): void {
    barsPointerX = x;
    selection.hoveredNode =
      x === undefined ? undefined : findNodeAtFraction(blocks.order, x / matrixSize);
  }

  function formatMemberships(node: number): string {
    const memberships = [...getMemberships(blocks, node).entries()].filter(
      ([, membership]) => membership >= 0.05,
    );
    return memberships
      .map(([block, membership]) => `${formatPercent(membership)} in block ${block}`)
      .join(", ");
  }
</script>

<div class="heading">
  <h2>Edges and memberships, by block</h2>
  {#if graph.summary.edges > MAX_DRAWN_EDGES}<p class="caption">{MAX_DRAWN_EDGES} drawn</p>{/if}
</div>
<BlockAxis {blockBounds} size={matrixSize}>
  <canvas
    aria-label="The adjacency matrix, sorted by block"
    style:width="{matrixSize}px"
    onpointermove={(event) => setMatrixPointer({ x: event.offsetX, y: event.offsetY })}
    onpointerleave={() => setMatrixPointer(undefined)}
    {@attach (canvas) => drawAdjacency(canvas, matrixSize, graph.edges, scene)}
  ></canvas>
  <FigureButton name="adjacency matrix" createFigure={() => createAdjacencyFigure(graph, blocks)} />
  {#if matrixPointer}
    <Tooltip
      {...matrixPointer}
      parentWidth={matrixSize}
      title={getNodeNameAtPixel(matrixPointer.y)}
      detail="and {getNodeNameAtPixel(matrixPointer.x)}"
    />
  {/if}
</BlockAxis>
<div class="bars" style:height="{BAR_HEIGHT}px">
  <canvas
    aria-label="Each node's memberships"
    style:width="{matrixSize}px"
    onpointermove={(event) => setBarsPointer(event.offsetX)}
    onpointerleave={() => setBarsPointer(undefined)}
    {@attach (canvas) => drawMemberships(canvas, matrixSize, BAR_HEIGHT, scene)}
  ></canvas>
  <FigureButton name="memberships" createFigure={() => createMembershipFigure(graph, blocks)} />
  {#if barsPointerX !== undefined && selection.hoveredNode !== undefined}
    <Tooltip
      x={barsPointerX}
      y={-14}
      parentWidth={matrixSize}
      title={getNodeNameAtPixel(barsPointerX)}
      detail={formatMemberships(selection.hoveredNode)}
    />
  {/if}
</div>

<style>
  .bars {
    position: relative;
    flex: none;
    margin: -4px 0 0 16px;
  }
</style>
