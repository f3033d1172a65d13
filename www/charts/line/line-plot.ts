// A small uPlot line chart whose x axis is the training step.

import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { formatNumber } from "../format";
import { FONT, getThemeColor } from "../palette";

export interface Series<Row> {
  /** Undefined omits the series from the legend. */
  label: string | undefined;
  /** Replaces `label` in an exported figure, where the label alone would be ambiguous. */
  name?: string;
  color: string;
  getValue: (record: Row) => number | undefined;
}

export interface Timeline<Row> {
  /** One record per step, starting at step 1. */
  records: Row[];
  /** The end of the x axis. */
  maxStep: number;
  /** The steps after which a setting was changed. */
  changeSteps: number[];
  /** The step of the selected checkpoint or of the replayed frame, drawn as a dotted line. */
  markedStep: number | undefined;
}

/** Options of the y axis. */
export interface AxisOptions {
  /** The upper bound of the metric. */
  max?: number;
  /** Whether the axis includes 0, so that a decrease is shown in proportion. */
  startsAtZero?: boolean;
  /** Whether the scale is linear near 0 and logarithmic beyond, for a value that may diverge. */
  isSymlog?: boolean;
  hasIntegerTicks?: boolean;
}

/** A longer run is subsampled to this many points, which is still several per pixel. */
const MAX_POINTS = 2000;

function createAxisStyle(): uPlot.Axis {
  return {
    stroke: getThemeColor("mutedText"),
    font: FONT,
    gap: 6,
    ticks: { show: false },
    grid: { stroke: getThemeColor("grid"), width: 1 },
  };
}

function listSymlogTicks(min: number, max: number): number[] {
  const magnitudes =
    min < -1000 ? [10, 1000, 100_000] : min < -10 ? [1, 10, 100, 1000] : [1, 2, 4, 10];
  const ticks = [...magnitudes.map((magnitude) => -magnitude).reverse(), 0, ...magnitudes];
  return ticks.filter((tick) => tick >= min && tick <= max);
}

function formatStepTick(step: number): string {
  return Number.isInteger(step) ? String(step) : "";
}

export class LinePlot<Row> {
  private readonly chart: uPlot;
  private timeline: Timeline<Row> = {
    records: [],
    maxStep: 1,
    changeSteps: [],
    markedStep: undefined,
  };

  constructor(
    parent: HTMLElement,
    private readonly series: Series<Row>[],
    { max: axisMax = Infinity, startsAtZero, isSymlog, hasIntegerTicks }: AxisOptions,
    onHover: (step: number | undefined) => void,
  ) {
    const options: uPlot.Options = {
      width: parent.clientWidth,
      height: parent.clientHeight,
      padding: [10, 14, 0, 0],
      pxAlign: false,
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, sync: { key: "steps" } },
      scales: {
        x: { time: false, range: () => [0, this.timeline.maxStep] },
        y: {
          ...(isSymlog && { distr: 4, asinh: 1 }),
          // uPlot passes null bounds while there is no data.
          range: (_, dataMin: number | null, dataMax: number | null) => {
            if (isSymlog) {
              return [Math.min(1.2 * (dataMin ?? 0), -1), Math.max(1.2 * (dataMax ?? 0), 1)];
            }
            const [min, max] = uPlot.rangeNum(dataMin ?? 0, dataMax ?? 1, 0.05, true);
            return [startsAtZero ? 0 : min, Math.min(max ?? axisMax, axisMax)];
          },
        },
      },
      axes: [
        {
          ...createAxisStyle(),
          size: 21,
          space: 50,
          grid: { show: false },
          values: (_, steps) => steps.map(formatStepTick),
        },
        {
          ...createAxisStyle(),
          size: 50,
          ...(hasIntegerTicks && { incrs: [1, 2, 4, 8, 16, 32, 64, 128] }),
          space: 18,
          ...(isSymlog && {
            splits: (_chart, _axisIndex, min, max) => listSymlogTicks(min, max),
            filter: (_, ticks) => ticks,
          }),
          values: ({ data }, ticks) =>
            ticks.map((tick) => (data[0].length > 0 ? formatNumber(tick, 4) : "")),
        },
      ],
      series: [
        {},
        ...series.map(({ color }) => ({ stroke: color, width: 1.6, points: { show: false } })),
      ],
      hooks: {
        drawAxes: [() => this.drawStepMarkers()],
        setCursor: [({ cursor, data }) => onHover(data[0][cursor.idx ?? -1])],
      },
    };
    this.chart = new uPlot(options, [[], ...series.map(() => [])], parent);
  }

  resizeChart(width: number, height: number): void {
    this.chart.setSize({ width, height });
  }

  drawTimeline(timeline: Timeline<Row>): void {
    this.timeline = timeline;
    const { records } = timeline;
    const stride = Math.ceil(records.length / MAX_POINTS);
    const steps: number[] = [];
    for (let step = 1; step < records.length; step += stride) steps.push(step);
    if (records.length > 0) steps.push(records.length);
    const values = this.series.map(({ getValue }) =>
      steps.map((step) => getValue(records[step - 1] as Row) ?? null),
    );
    this.chart.setData([steps, ...values]);
  }

  destroyChart(): void {
    this.chart.destroy();
  }

  private drawStepMarkers(): void {
    const { changeSteps, markedStep } = this.timeline;
    for (const step of changeSteps) this.drawVerticalLine(step, `${getThemeColor("normal")}66`, []);
    if (markedStep) this.drawVerticalLine(markedStep, getThemeColor("validation"), [2, 3]);
  }

  private drawVerticalLine(step: number, color: string, dashPattern: number[]): void {
    const { ctx: context, bbox } = this.chart;
    const x = this.chart.valToPos(step, "x", true);
    context.save();
    context.strokeStyle = color;
    context.lineWidth = devicePixelRatio;
    context.setLineDash(dashPattern.map((length) => length * devicePixelRatio));
    context.stroke(new Path2D(`M${x} ${bbox.top}v${bbox.height}`));
    context.restore();
  }
}
