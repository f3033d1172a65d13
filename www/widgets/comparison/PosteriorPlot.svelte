<!-- One run's embedding, with each node's uncertainty and the prior's contours. -->
<script lang="ts">
  import { createClassColorMap, type Figure } from "../../charts/figure/figure";
  import FigureButton from "../../charts/figure/FigureButton.svelte";
  import { formatNumber } from "../../charts/format";
  import { findNearestPoint, getPoint } from "../../charts/scatter/points";
  import Tooltip from "../../components/Tooltip.svelte";
  import type { ComparisonState } from "../../stores/comparison.svelte";
  import type { RunFrame } from "../../worker/types";
  import { drawPosteriors, toClampedPixels, createViewport } from "./draw-posteriors";

  interface Props {
    comparisonState: ComparisonState;
    runFrame: RunFrame;
    selectedNodes?: ReadonlySet<number>;
    /** The node hovered in any run's plot, as an index into `snapshot.displayedNodes`. */
    hoveredIndex: number | undefined;
  }

  let { comparisonState, runFrame, selectedNodes, hoveredIndex = $bindable() }: Props = $props();

  const HOVER_RADIUS_PIXELS = 14;

  let width = $state(0);
  let height = $state(0);
  let hasPointer = $state(false);

  const { graph, snapshot } = $derived(comparisonState);
  const viewport = $derived(createViewport(width, height, comparisonState.radius));
  const pixels = $derived(toClampedPixels(runFrame.points, viewport));
  const scaleBarLength = $derived(10 ** Math.floor(Math.log10(90 / viewport.scale)));
  const getNode = (index: number): number => snapshot.displayedNodes[index] ?? 0;

  const getClass = (index: number): number => graph.labels[getNode(index)] ?? 0;

  function updateHover(event?: PointerEvent): void {
    hasPointer = event !== undefined;
    hoveredIndex =
      event && findNearestPoint(pixels, event.offsetX, event.offsetY, HOVER_RADIUS_PIXELS);
  }

  function drawPlot(canvas: HTMLCanvasElement): void {
    const isDimmed = (index: number): boolean =>
      !!selectedNodes?.size && !selectedNodes.has(getNode(index));
    drawPosteriors(
      canvas,
      viewport,
      runFrame,
      (index) => (isDimmed(index) ? -1 : getClass(index)),
      hoveredIndex,
    );
  }

  function createFigure(): Figure {
    return {
      mark: "point",
      labels: { name: "node", x: "μ, first component", y: "μ, second component", color: "class" },
      rows: runFrame.points.map(([x, y], index) => ({
        name: graph.names[getNode(index)],
        x,
        y,
        color: graph.classes[getClass(index)] ?? "no label",
      })),
      colors: createClassColorMap(graph.classes),
    };
  }
</script>

<div class="stage" bind:clientWidth={width} bind:clientHeight={height}>
  <canvas
    aria-label="Each node's mean μ, with an ellipse of one σ around it"
    onpointermove={updateHover}
    onpointerleave={() => updateHover()}
    {@attach drawPlot}
  ></canvas>
  <FigureButton name="posterior means" {createFigure} />
  <p class="ruler caption" style:width="{scaleBarLength * viewport.scale}px">
    {formatNumber(scaleBarLength)}
  </p>
  {#if hasPointer && hoveredIndex !== undefined}
    {const [x, y] = $derived(getPoint(pixels, hoveredIndex))}
    {const radius = $derived(runFrame.ellipses[hoveredIndex]?.[0])}
    <Tooltip
      {x}
      {y}
      parentWidth={width}
      title={graph.names[getNode(hoveredIndex)] ?? ""}
      detail={radius === undefined ? "no noise" : `σ up to ${formatNumber(radius, 2)}`}
    />
  {/if}
</div>
