// Runs the native command line from a Playwright test.

import { execFileSync } from "node:child_process";
import { projectRoot } from "../../scripts/shell";

const EXEC_OPTIONS = { cwd: projectRoot, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 26 };

let executablePath = process.env.NPIVGAE_EXECUTABLE;

/**
 * Reuses the binary of `cargo test`. `cargo build` would resolve features without the
 * dev-dependencies, and so compile the crate a second time.
 */
function buildExecutable() {
  const args = ["test", "--locked", "--no-run", "--test", "cli", "--message-format", "json"];
  const messages = execFileSync("cargo", args, EXEC_OPTIONS)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return messages.find(({ target, executable }) => executable && target.name === "npivgae")
    .executable;
}

/** Returns the command's stdout. Builds the binary on first use, unless NPIVGAE_EXECUTABLE names one. */
export function runCommandLine(...args) {
  executablePath ??= buildExecutable();
  return execFileSync(executablePath, args, EXEC_OPTIONS);
}
