// The values of the `{{name}}` placeholders in a chapter's text, which its claims also use.

import { formatNumber, formatPercent, formatScore } from "../../charts/format";
import type { ComparisonState } from "../../stores/comparison.svelte";
import { RUN_LETTERS } from "../../stores/run-overrides";
import type { MeanEstimates, NodeTrace, SweepPoint } from "../../worker/types";
import { GAUSSIAN_EXAMPLE } from "./chapter-settings";

/** Values by placeholder name. A run's values are prefixed with its letter, as in `a.auc`. */
export type PlaceholderValues = Partial<Record<string, number>>;

/** Formatters by the last segment of the placeholder name. */
const FORMATTERS: Partial<Record<string, (value: number) => string>> = {
  auc: formatScore,
  meanAuc: formatScore,
  diagonal: formatPercent,
  near: formatPercent,
  far: formatPercent,
  pull: formatPercent,
};

export function formatPlaceholder(name: string, value: number | undefined): string {
  if (value === undefined || Number.isNaN(value)) return "…";
  const format = FORMATTERS[name.split(".").at(-1) ?? ""];
  if (format) return format(value);
  return Number.isInteger(value) || Math.abs(value) >= 100
    ? formatNumber(Math.round(value), 6)
    : formatNumber(value, 2);
}

function addPrefix(prefix: string, values: PlaceholderValues): PlaceholderValues {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [`${prefix}.${name}`, value]),
  );
}

/**
 * Returns the placeholder values of the graph, and of each run at `frame`. `sweepPoints` contains
 * each prior's mean scores over several seeds, for a chapter that sets `seeds`.
 */
export function getRunPlaceholders(
  { graph, snapshot }: Pick<ComparisonState, "graph" | "snapshot">,
  sweepPoints: SweepPoint[] = [],
  frame = snapshot.frame,
): PlaceholderValues {
  const { reports, edgeWeight } = snapshot;
  const { nodes, edges } = graph.summary;
  const values = { nodes, edges, testEdges: reports[0]?.split[2], edgeWeight, step: frame.step };
  frame.runs.forEach(({ metrics, latentStats, diagonalFraction, beta }, runIndex) => {
    const priorName = reports[runIndex]?.prior.name;
    const runValues = {
      reconstruction: metrics.reconstruction,
      auc: metrics.auc,
      active: metrics.active,
      spread: metrics.spread,
      logSigma: metrics.logSigma,
      rate: metrics.rate,
      sigma: Math.exp(metrics.logSigma ?? NaN),
      latent: latentStats.variance.length,
      diagonal: diagonalFraction,
      beta,
      meanAuc: sweepPoints.find(({ prior }) => prior === priorName)?.auc?.mean,
    };
    Object.assign(values, addPrefix(RUN_LETTERS[runIndex] ?? "", runValues));
  });
  return values;
}

/** Returns `values` under names such as `before.a.auc`. */
export function prefixBaselinePlaceholders(values: PlaceholderValues): PlaceholderValues {
  return addPrefix("before", values);
}

/** `near` and `far` are the mean decoded probabilities of neighbors and of non-neighbors. */
export function getTracePlaceholders({
  neighbors,
  meanProbabilities,
}: NodeTrace): PlaceholderValues {
  const [near, far] = meanProbabilities;
  return { neighbours: neighbors.length, near, far };
}

/** Returns the values of the node that the user selected, under names such as `followed.near`. */
export function getSelectedNodePlaceholders(trace: NodeTrace): PlaceholderValues {
  return addPrefix("followed", getTracePlaceholders(trace));
}

/** `pull` is the shrinkage: the weight of the prior's mean, which is 0, in the posterior mean. */
export function getMeanEstimatePlaceholders(
  samples: number[],
  { likelihood, posterior }: MeanEstimates,
): PlaceholderValues {
  return {
    samples: samples.length,
    noise: GAUSSIAN_EXAMPLE.noise,
    sampleMean: likelihood.mean,
    posteriorMean: posterior.mean,
    pull: 1 - (posterior.sigma / likelihood.sigma) ** 2,
  };
}
