// Runs a chapter on the built Wasm without a browser, applying the same setting changes as the page.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseChapter } from "../../scripts/chapter";
import { projectRoot } from "../../scripts/shell";
import {
  prefixBaselinePlaceholders,
  getMeanEstimatePlaceholders,
  getRunPlaceholders,
  getTracePlaceholders,
} from "../../www/features/lesson/placeholders";
import {
  createSeedSweepPlan,
  GAUSSIAN_EXAMPLE,
  getGraphSettings,
  getRunSettings,
} from "../../www/features/lesson/chapter-settings";
import { DEFAULT_IMPORT_OPTIONS } from "../../www/datasets/import-options";
import { file as karate } from "../../www/datasets/karate";
import { getExtendedEndStep } from "../../www/stores/run-overrides";
import * as reader from "../../www/wasm/reader/reader.js";
import * as core from "../../www/wasm/simd128/trainer.js";

core.initSync({ module: readFileSync(join(projectRoot, "www/wasm/simd128/trainer_bg.wasm")) });
reader.initSync({ module: readFileSync(join(projectRoot, "www/wasm/reader/reader_bg.wasm")) });

const chapterDirectory = join(projectRoot, "www/features/lesson/chapters");
export const chapters = readdirSync(chapterDirectory).map((name) =>
  parseChapter(readFileSync(join(chapterDirectory, name), "utf8")),
);

async function createDataset(values) {
  if (values.graph !== "karate") return core.Dataset.generate(values);
  const bytes = new Uint8Array(await karate.arrayBuffer());
  return core.Dataset.open(
    reader.readFiles([karate.name], [bytes], DEFAULT_IMPORT_OPTIONS, () => {}).graph,
  );
}

function runJobToCompletion(job) {
  while (job.step());
  return job.takeSnapshot();
}

function computeGaussianPlaceholders({ width = 1, samples = GAUSSIAN_EXAMPLE.samples.length }) {
  const sampleValues = Array.from(
    { length: samples },
    (_, index) => GAUSSIAN_EXAMPLE.samples[index % 3],
  );
  const prior = { mean: 0, sigma: Number(width) };
  return getMeanEstimatePlaceholders(
    sampleValues,
    core.estimateMean(Float64Array.from(sampleValues), GAUSSIAN_EXAMPLE.noise, prior),
  );
}

/** The placeholder values after the chapter's run, with `changes` applied to its settings. */
export async function runChapter(chapter, seedIndex, changes) {
  if (chapter.picture === "gaussian") return computeGaussianPlaceholders(changes);
  // Chapters that average over several seeds get a disjoint seed range for each `seedIndex`.
  const seed = String(seedIndex * (chapter.seeds ?? 1));
  const edits = { seed, ...changes };
  const runSettings = getRunSettings(core.getFieldTables(), chapter, {
    ...chapter.reveal,
    ...edits,
  });
  const dataset = await createDataset(getGraphSettings(chapter, edits));
  const comparison = new core.ComparisonJob(
    dataset,
    getRunSettings(core.getFieldTables(), chapter, { seed }),
  );
  const computePlaceholders = (sweepPoints) =>
    getRunPlaceholders(
      { graph: dataset.describe(), snapshot: runJobToCompletion(comparison) },
      sweepPoints,
    );
  const valuesBeforeReveal = chapter.reveal && computePlaceholders();
  if (valuesBeforeReveal && Object.keys(changes).length === 0) {
    const { step } = valuesBeforeReveal;
    const steps = String(getExtendedEndStep(step, step, step));
    comparison.updateConfigs(
      runSettings.map((settings) => ({ ...settings, steps })),
      "ifIncompatible",
    );
  } else {
    comparison.updateConfigs(runSettings, "always");
  }
  const plan = chapter.seeds && createSeedSweepPlan(runSettings, chapter.seeds);
  const sweepPoints =
    plan && runJobToCompletion(new core.SweepJob(dataset, runSettings[0], plan, 0, 1)).points;
  return {
    ...computePlaceholders(sweepPoints),
    ...(valuesBeforeReveal && prefixBaselinePlaceholders(valuesBeforeReveal)),
    ...(chapter.picture === "trace" && getTracePlaceholders(comparison.traceNode(0))),
  };
}
