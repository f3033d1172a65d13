// Times PyTorch Geometric (PyG), with the reference script in ../shared.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { exitWithError, readCommandOutput, runCommand } from "../shell.ts";
import { toolchainDirectory } from "../toolchain.ts";
import { readJsonOutput, SHARED_DIRECTORY } from "./harness.ts";

const SCRIPT_PATH = join(SHARED_DIRECTORY, "reference", "peer.py");
const REQUIREMENTS_PATH = join(SHARED_DIRECTORY, "reference", "requirements.txt");
const THREAD_COUNT = 2;

let pythonPath: string | undefined;

function findOrInstallPython(): string {
  if (!existsSync(SCRIPT_PATH)) exitWithError(`The benchmark needs PyG's script, ${SCRIPT_PATH}.`);
  const basePython = process.env.PYTHON ?? "python3";
  const environmentDirectory = join(toolchainDirectory, "peer");
  const environmentPython = join(
    environmentDirectory,
    process.platform === "win32" ? "Scripts" : "bin",
    "python",
  );
  const pythonWithPyg = [basePython, environmentPython].find(
    (python) => readCommandOutput(python, ["-c", "import torch_geometric"]) === "",
  );
  if (pythonWithPyg) return pythonWithPyg;
  runCommand(basePython, ["-m", "venv", environmentDirectory]);
  runCommand(environmentPython, ["-m", "pip", "install", "-q", "-r", REQUIREMENTS_PATH]);
  return environmentPython;
}

/**
 * Returns `PYTHON` if it has PyG, or else the Python of a virtual environment created on demand.
 */
export function getPythonPath(): string {
  return (pythonPath ??= findOrInstallPython());
}

export function measurePygStepMilliseconds(
  dataset: string,
  pairs: string,
  stepCount: number,
): number {
  const decoder = pairs === "all" ? "all-pairs" : "sampled";
  const args = ["-B", SCRIPT_PATH, dataset, decoder, `${THREAD_COUNT}`, `${stepCount}`];
  return readJsonOutput(getPythonPath(), args).ms_per_step ?? NaN;
}
