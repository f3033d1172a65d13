// Requests on compared runs and on β sweeps.

import type * as Core from "../../wasm/simd128/trainer";
import { toBlob } from "../blob";
import { assertDefined, core, createGraphView, withDataset } from "../core";
import { type JobStatus, runSteps } from "../job";
import { runStepsInParallel } from "../shard-pool";
import type { GraphSampleSet, GraphSource, GraphView, PositionedGraph } from "../types";

let comparison: Core.ComparisonJob | undefined;
let sweep: Core.SweepJob | undefined;

const getComparison = (): Core.ComparisonJob => assertDefined(comparison);

export function openComparison(
  source: GraphSource,
  runSettings: Core.FieldValues[],
): Promise<[GraphView, Core.ComparisonSnapshot]> {
  comparison?.free();
  comparison = undefined;
  return withDataset(source, (dataset) => {
    comparison = new core.ComparisonJob(dataset, runSettings);
    return [createGraphView(dataset), comparison.takeSnapshot()];
  });
}

export function updateComparison(
  runSettings: Core.FieldValues[],
  policy: Core.RestartPolicy,
): Core.ComparisonSnapshot {
  getComparison().updateConfigs(runSettings, policy);
  return getComparison().takeSnapshot();
}

export async function advanceComparison(
  runCount: number,
  maxStepCount: number,
  milliseconds: number,
): Promise<Core.ComparisonSnapshot> {
  await runStepsInParallel(getComparison(), runCount, maxStepCount, milliseconds);
  return getComparison().takeSnapshot();
}

export const getFrame = (step: number): Core.Frame => getComparison().getFrame(step);

export const listComparedRunExports = (runIndex: number): Core.AvailableExports =>
  getComparison().listExports(runIndex);

export const exportComparedRun = (runIndex: number, fileName: string): Blob =>
  toBlob(getComparison().export(runIndex, fileName));

export const saveComparedRun = (runIndex: number): Blob => toBlob(getComparison().save(runIndex));

export const traceNode = (node: number): Core.NodeTrace => getComparison().traceNode(node);

export function estimateMean(
  samples: number[],
  noise: number,
  prior: Core.Normal,
): Core.MeanEstimates {
  return core.estimateMean(Float64Array.from(samples), noise, prior);
}

/** Lays out the observed graph or, if that is large, a subgraph. */
export async function layOutObservedGraph(): Promise<PositionedGraph> {
  const { computeForceLayout } = await import("../force-layout");
  const { nodes, real: observed } = getComparison().sampleGraphs(0, 0);
  return { ...observed, positions: computeForceLayout(nodes.length, observed.edges) };
}

/** A posterior sample has the observed graph's nodes, so it reuses that graph's positions. */
export async function sampleGraphs(runCount: number, sampleIndex: number): Promise<GraphSampleSet> {
  const { computeForceLayout } = await import("../force-layout");
  const samples = Array.from({ length: runCount }, (_, runIndex) =>
    getComparison().sampleGraphs(runIndex, sampleIndex),
  );
  const { nodes, real: observed } = assertDefined(samples[0]);
  const positions = computeForceLayout(nodes.length, observed.edges);
  return {
    nodes,
    observed: { ...observed, positions },
    runs: samples.map(({ posterior, prior }) => ({
      posterior: posterior && { ...posterior, positions },
      prior: prior && { ...prior, positions: computeForceLayout(nodes.length, prior.edges) },
    })),
  };
}

/** Starts shard `shardIndex` of `grid`, or of the default grid, and skips `completedPoints`. */
export function startSweep(
  source: GraphSource,
  settings: Core.FieldValues,
  grid: Core.SweepGrid | undefined,
  shardIndex: number,
  shardCount: number,
  completedPoints: Core.SweepPointKey[],
): Promise<void> {
  return withDataset(source, (dataset) => {
    sweep = new core.SweepJob(dataset, settings, grid, shardIndex, shardCount, completedPoints);
  });
}

/** Every status has a result, with the points that are complete so far. */
export function advanceSweep(milliseconds: number): JobStatus<Core.SweepSnapshot> {
  runSteps(assertDefined(sweep), milliseconds);
  const snapshot = assertDefined(sweep).takeSnapshot();
  return { progress: snapshot.progress, result: snapshot };
}

/** Combines the snapshots of all shards so far with the snapshot that the sweep was `resumed` from. */
export function mergeSweepShards(
  shards: Core.SweepSnapshot[],
  resumed: Core.SweepSnapshot | undefined,
): Core.SweepSnapshot {
  return assertDefined(sweep).mergeShards(shards, resumed);
}
