// The metrics by which runs are compared, and how each is displayed.

import { formatApproximateNumber, formatNumber, formatScore } from "../../charts/format";
import type { AxisOptions } from "../../charts/line/line-plot";
import { getRunColors } from "../../charts/palette";
import type { ComparisonState } from "../../stores/comparison.svelte";

export interface MetricSpec {
  title: string;
  help: string;
  formatValue: (value: number) => string;
  axis: AxisOptions;
}

export const METRICS = {
  auc: {
    title: "Test AUC",
    help: "The chance that a held-out edge outranks a non-edge, at this step. 50 is guessing.",
    formatValue: formatScore,
    axis: { max: 100 },
  },
  reconstruction: {
    title: "Reconstruction loss",
    help: "How badly the noisy sample z predicts the training graph.",
    formatValue: formatApproximateNumber,
    axis: { startsAtZero: true },
  },
  active: {
    title: "Active units",
    help: "The latent units whose μ differs between nodes, with a variance above 0.01.",
    formatValue: (value) => formatNumber(value),
    axis: { startsAtZero: true, hasIntegerTicks: true },
  },
  logSigma: {
    title: "Mean log σ",
    help: "The noise in z. The usual normal prior pulls it to 0, which is σ = 1. The axis is compressed far from 0.",
    formatValue: formatApproximateNumber,
    axis: { isSymlog: true },
  },
  rate: {
    title: "KL from the prior",
    help: "The rate: how much an average node's posterior says beyond the prior, in nats.",
    formatValue: formatApproximateNumber,
    axis: { startsAtZero: true },
  },
} satisfies Record<string, MetricSpec>;

export type MetricName = keyof typeof METRICS;

/** Returns the color of each compared run. */
export function getComparisonColors({ snapshot }: ComparisonState): string[] {
  return getRunColors(snapshot.reports.map(({ prior }) => prior.name));
}
