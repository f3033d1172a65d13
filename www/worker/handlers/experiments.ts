// Requests on the paper's datasets and presets, and the trials of its tables and figures.

import type * as Core from "../../wasm/simd128/trainer";
import { core, withDataset } from "../core";
import { JobSlot, type JobStatus } from "../job";
import { readFileContents } from "../rpc-server";
import type { GraphSource } from "../types";

const trial = new JobSlot<Core.TrialResult>();

export const listDatasetFiles = (datasetName: string): string[] =>
  core.listDatasetFiles(datasetName);

/** The name of the published dataset whose files are among `files`, if any. */
export async function identifyDataset(files: File[]): Promise<string | undefined> {
  const planetoidFiles = files.filter(({ name }) => name.startsWith("ind."));
  return core.identifyDataset(...(await readFileContents(planetoidFiles)));
}

export function formatDownloadError(datasetName: string, url: string, cause: string): string {
  return core.formatDownloadError(datasetName, url, cause);
}

export const resolveConfig = (request: Core.ConfigRequest): Core.FieldValues =>
  core.resolveConfig(request);

export function getExperimentStatus(
  experimentName: string,
  datasetNames: string[],
  results: Core.TrialResult[],
): Core.ExperimentStatus {
  return core.getExperimentStatus(experimentName, datasetNames, results);
}

/** Starts the trial `config`. If `source` is undefined, the graph is generated from `config`. */
export async function startTrial(
  config: Core.TrialConfig,
  source: GraphSource | undefined,
): Promise<void> {
  if (!source) return trial.startJob(() => core.TrialJob.withGeneratedGraph(config));
  await withDataset(source, (dataset) => trial.startJob(() => new core.TrialJob(config, dataset)));
}

export const advanceTrial = (milliseconds: number): JobStatus<Core.TrialResult> =>
  trial.advanceJob(milliseconds);
