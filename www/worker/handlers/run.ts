// Requests on a single run, and on its link predictions and node classification.

import { transfer } from "comlink";
import type * as Core from "../../wasm/simd128/trainer";
import { toBlob } from "../blob";
import { assertDefined, core, createGraphView, withDataset } from "../core";
import { JobSlot, type JobStatus } from "../job";
import { runStepsInParallel } from "../shard-pool";
import type { GraphSource, GraphView } from "../types";

let run: Core.Run | undefined;
let predictions: Core.LinkPredictions | undefined;
const refit = new JobSlot<Core.LinkPredictions>();
const classifier = new JobSlot<Core.ClassificationResult>();

const getRun = (): Core.Run => assertDefined(run);
const getPredictions = (): Core.LinkPredictions => assertDefined(predictions);

function freePredictions(): void {
  refit.clearJob();
  predictions?.free();
  predictions = undefined;
}

/** The buffers to transfer, so that a large graph's arrays reach the page without a copy. */
function listBuffers({ points, nodeBlocks, blocks }: Core.RunSnapshot): Transferable[] {
  const arrays = [points, nodeBlocks, ...(blocks ? [blocks.memberships, blocks.order] : [])];
  return arrays.map(({ buffer }) => buffer);
}

function takeSnapshot(): Core.RunSnapshot {
  const snapshot = getRun().takeSnapshot();
  return transfer(snapshot, listBuffers(snapshot));
}

/** Returns the canonical spelling of `text`, or throws an error that names the field and value. */
export const validateSetting = (name: string, text: string): string =>
  core.canonicalizeValue(name, text);

/**
 * Starts a run on `source`, or resumes `workspaceFile`. On failure the open run is unchanged.
 * `onProgress` receives the completed fraction of a block search.
 */
export async function openRun(
  source: GraphSource,
  settings: Core.FieldValues,
  workspaceFile?: Blob,
  onProgress?: (fraction: number) => void,
): Promise<[GraphView, Core.RunSnapshot]> {
  const bytes = workspaceFile && new Uint8Array(await workspaceFile.arrayBuffer());
  return withDataset(source, (dataset) => {
    // The core calls `Function.call` on its listener, which a Comlink proxy would forward remotely.
    const newRun = new core.Run(dataset, settings, bytes, (fraction: number) =>
      onProgress?.(fraction),
    );
    freePredictions();
    run?.free();
    run = newRun;
    const graph = createGraphView(dataset);
    const snapshot = run.takeSnapshot();
    return transfer([graph, snapshot], [graph.edges.buffer, ...listBuffers(snapshot)]);
  });
}

export function updateRunSettings(
  settings: Core.FieldValues,
  policy: Core.RestartPolicy,
): Core.RunSnapshot {
  getRun().updateConfig(settings, policy);
  return takeSnapshot();
}

export function resetRun(): Core.RunSnapshot {
  getRun().reset();
  return takeSnapshot();
}

export function selectStep(choice: Core.StepChoice): Core.RunSnapshot {
  getRun().selectStep(choice);
  return takeSnapshot();
}

export async function advanceRun(
  maxStepCount: number,
  milliseconds: number,
): Promise<Core.RunSnapshot> {
  await runStepsInParallel(getRun(), 1, maxStepCount, milliseconds);
  return takeSnapshot();
}

export const getEmbedding = (): Float32Array => getRun().getEmbedding();

export const getColumn = (key: string): Core.ColorValues => getRun().getColumn(key);

export const queryNodeTable = (query: Core.NodeTableQuery): Core.NodeTablePage =>
  getRun().queryTable(query);

export const getNodeDetails = (node: number): Core.NodeDetails => getRun().getNodeDetails(node);

export const extractSubgraph = (centerNode: number, maxNodeCount: number): Core.Subgraph =>
  getRun().extractSubgraph(centerNode, maxNodeCount);

export const evaluateEdits = (edits: Core.GraphEdits): Core.EditResult =>
  getRun().evaluateEdits(edits);

export const parseFeatureValue = (name: string, text: string): number | undefined =>
  getRun().parseFeatureValue(name, text);

export const getFeatureNames = (): string[] => getRun().getFeatureNames();

export const listExports = (): Core.AvailableExports => getRun().listExports();

export const saveWorkspace = (includesGraph: boolean): Blob => toBlob(getRun().save(includesGraph));

export const exportFile = (fileName: string): Blob => toBlob(getRun().export(fileName));

export function startClassifier(settings: Core.FieldValues): void {
  classifier.startJob(() => new core.ClassifierJob(getRun(), settings));
}

export const advanceClassifier = (milliseconds: number): JobStatus<Core.ClassificationResult> =>
  classifier.advanceJob(milliseconds);

export function startRefit(): void {
  freePredictions();
  refit.startJob(() => new core.RefitJob(getRun()));
}

/** Advances the refit. Its result stays in the worker, where the three functions below query it. */
export function advanceRefit(milliseconds: number): JobStatus<never> {
  const { progress, result } = refit.advanceJob(milliseconds);
  predictions = result;
  return { progress };
}

/** Ranks the links of `node`, or of the whole graph if `node` is undefined. */
export const rankLinks = (node: number | undefined, limit: number): Core.RankedLinks =>
  getPredictions().rankLinks(node, limit);

export const explainPair = (first: number, second: number): Core.LinkExplanation =>
  getPredictions().explainPair(first, second);

export function exportLinks(
  format: string,
  node: number | undefined,
  limit: number,
  isSpurious: boolean,
): Blob {
  return toBlob(assertDefined(getPredictions().export(format, node, limit, isSpurious)));
}
