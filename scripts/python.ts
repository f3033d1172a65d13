// Installs tests/reference/requirements.txt into .toolchain/python, unless it is there already.
// With arguments, it then runs that Python: node scripts/python.ts SCRIPT [ARGUMENT...]

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tryCommand, exitWithError, readCommandOutput, projectRoot, runCommand } from "./shell.ts";
import { toolchainDirectory } from "./toolchain.ts";

const environmentDirectory = join(toolchainDirectory, "python");
const executable = join(
  environmentDirectory,
  process.platform === "win32" ? "Scripts/python.exe" : "bin/python",
);

function createEnvironment(): void {
  const versionCheck = ["-c", "import sys; print(sys.version_info >= (3, 11))"];
  const base = ["python3", "python"].find(
    (command) => readCommandOutput(command, versionCheck) === "True",
  );
  if (base && tryCommand(base, ["-m", "venv", "--clear", environmentDirectory])) return;
  exitWithError(
    "The export tests need Python 3.11 or later, with its venv module (Debian: python3-venv).",
  );
}

function installRequirements(): void {
  const requirementsPath = join(projectRoot, "tests/reference/requirements.txt");
  const requirements = readFileSync(requirementsPath, "utf8");
  // Written last, so that an interrupted installation is repeated.
  const stampPath = join(environmentDirectory, "installed-requirements.txt");
  const isInstalled = existsSync(executable) && existsSync(stampPath);
  if (isInstalled && readFileSync(stampPath, "utf8") === requirements) return;

  console.log(`Installing PyTorch Geometric, pandas and networkx in ${environmentDirectory}.`);
  createEnvironment();
  // The tests import few of the modules, so compiling them all to bytecode is wasted time.
  runCommand(executable, [
    "-m",
    "pip",
    "install",
    "--quiet",
    "--no-compile",
    "-r",
    requirementsPath,
  ]);
  writeFileSync(stampPath, requirements);
}

installRequirements();
if (process.argv.length > 2) runCommand(executable, process.argv.slice(2));
