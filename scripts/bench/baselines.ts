// Edge list import compared with networkx, and t-SNE compared with scikit-learn.

import { join } from "node:path";
import { writePlantedGraph } from "./graphs.ts";
import {
  type BenchmarkContext,
  listPlanetoidPaths,
  measureSeconds,
  openIdlePage,
  pickFiles,
  readJsonOutput,
  runNativeCommand,
  type BenchmarkTable,
  measurePageTraining,
  waitForSelector,
} from "./harness.ts";
import { getPythonPath } from "./pyg.ts";

const SCRIPT_PATH = join(import.meta.dirname, "baselines.py");

export async function benchmarkImport(context: BenchmarkContext): Promise<BenchmarkTable> {
  const [edgeListPath] = writePlantedGraph(context.temporaryDirectory, 1_000_000, 5_000_000);
  const { seconds: baselineSeconds = NaN } = readJsonOutput(getPythonPath(), [
    SCRIPT_PATH,
    "read",
    edgeListPath,
  ]);
  const page = await openIdlePage(context, { model: "gae" });
  const isImported = (): boolean =>
    Number(document.querySelector("[data-testid=edges]")?.textContent) > 4e6;
  const pageSeconds = await measureSeconds(async () => {
    await pickFiles(page, [edgeListPath]);
    await page.waitForFunction(isImported, undefined, { polling: 20 });
  });
  await page.close();
  const nativeSeconds = await measureSeconds(() => runNativeCommand("inspect", [edgeListPath], {}));
  return {
    networkx: { seconds: baselineSeconds },
    page: { seconds: pageSeconds, speedup: baselineSeconds / pageSeconds },
    native: { seconds: nativeSeconds, speedup: baselineSeconds / nativeSeconds },
  };
}

export async function benchmarkTsne(context: BenchmarkContext): Promise<BenchmarkTable> {
  const settings = { model: "npivgae", steps: 200 };
  const paths = listPlanetoidPaths("cora");
  const outputDirectory = join(context.temporaryDirectory, "tsne");
  const flags = { ...settings, out: outputDirectory, export: "csv,tsne" };
  const { export_seconds: nativeSeconds = NaN } = runNativeCommand("train", paths, flags);
  const baseline = readJsonOutput(getPythonPath(), [SCRIPT_PATH, "tsne", outputDirectory]);
  const { seconds: baselineSeconds = NaN, sklearn = NaN, npivgae = NaN } = baseline;
  const page = await openIdlePage(context, settings);
  await measurePageTraining(page, paths, settings.steps);
  const pageSeconds = await measureSeconds(async () => {
    await page.getByLabel("Projection", { exact: true }).selectOption("tsne");
    await waitForSelector(page, "[data-mapped=tsne]");
  });
  await page.close();
  return {
    "scikit-learn": { seconds: baselineSeconds, trustworthiness: 100 * sklearn },
    page: { seconds: pageSeconds, speedup: baselineSeconds / pageSeconds },
    native: {
      seconds: nativeSeconds,
      speedup: baselineSeconds / nativeSeconds,
      trustworthiness: 100 * npivgae,
    },
  };
}
