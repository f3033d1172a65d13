<!-- A heatmap with a value tooltip. If its rows are blocks, it has a `BlockAxis`. -->
<script lang="ts">
  import Tooltip from "../../components/Tooltip.svelte";
  import type { Cell } from "../cell";
  import type { Figure } from "../figure/figure";
  import FigureButton from "../figure/FigureButton.svelte";
  import { formatNumber } from "../format";
  import BlockAxis from "./BlockAxis.svelte";
  import { listLegendColors, type DivergingScale, getDivergingColor } from "./color-scale";
  import { computeRowBounds, drawHeatmap, findRowAtFraction } from "./draw-heatmap";

  interface Props {
    label: string;
    values: ArrayLike<number>;
    scale: DivergingScale;
    /** The width and height in pixels, including the axis. */
    size: number;
    /** Set if the rows are blocks rather than latent units. Hovering writes `hoveredCell`. */
    blocks?: { sizes: number[]; selection: { hoveredCell: Cell | undefined } };
    /** Whether `values` are link rates rather than weights. Defaults to true for blocks. */
    isRateMatrix?: boolean;
  }

  const { label, values, scale, size, blocks, isRateMatrix = !!blocks }: Props = $props();

  let pointer = $state<{ x: number; y: number }>();

  const rowCount = $derived(Math.sqrt(values.length));
  const matrixSize = $derived(Math.max(size - (blocks ? 16 : 0), 1));
  const rowBounds = $derived(computeRowBounds(blocks?.sizes ?? Array<number>(rowCount).fill(1)));
  const pointerCell = $derived(
    pointer &&
      ([
        findRowAtFraction(rowBounds, pointer.y / matrixSize),
        findRowAtFraction(rowBounds, pointer.x / matrixSize),
      ] as const),
  );

  function setPointer(position: typeof pointer): void {
    pointer = position;
    if (blocks && String(pointerCell) !== String(blocks.selection.hoveredCell))
      blocks.selection.hoveredCell = pointerCell;
  }

  function drawMatrix(canvas: HTMLCanvasElement): void {
    drawHeatmap(canvas, matrixSize, {
      values,
      rowBounds,
      scale,
      highlightedCell: blocks?.selection.hoveredCell,
    });
  }

  const unit = $derived(isRateMatrix ? "links per pair" : "weight");
  const createFigure = (): Figure => ({
    mark: "rect",
    labels: {
      y: isRateMatrix ? "block" : "unit",
      x: isRateMatrix ? "block" : "unit",
      color: unit,
    },
    rows: Array.from(values, (value, index) => ({
      y: Math.floor(index / rowCount),
      x: index % rowCount,
      color: value,
      fill: getDivergingColor(scale.normalizeValue(value)),
      text: formatNumber(value, 2),
    })),
    gradient: { colors: listLegendColors(scale), labels: scale.tickLabels, title: unit },
  });
</script>

<BlockAxis blockBounds={blocks && rowBounds} size={matrixSize}>
  <canvas
    aria-label={label}
    style:width="{matrixSize}px"
    onpointermove={(event) => setPointer({ x: event.offsetX, y: event.offsetY })}
    onpointerleave={() => setPointer(undefined)}
    {@attach drawMatrix}
  ></canvas>
  <FigureButton name={label} {createFigure} />
  {#if pointer && pointerCell}
    {const value = $derived(formatNumber(values[pointerCell[0] * rowCount + pointerCell[1]] ?? 0))}
    <Tooltip
      {...pointer}
      parentWidth={matrixSize}
      title={isRateMatrix ? `${value} links per pair` : value}
      detail="{isRateMatrix ? 'blocks' : 'units'} {pointerCell[0]} and {pointerCell[1]}"
    />
  {/if}
</BlockAxis>
