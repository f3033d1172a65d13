// Runs every test. Vitest and then Playwright run at normal priority. Concurrently, at low
// priority, `cargo test` runs and then exports.py, which parses the exports of the debug binary.

import { join } from "node:path";
import { runPackageBinary, spawnCommand } from "./shell.ts";

async function runNativeTests(): Promise<void> {
  await Promise.all([
    spawnCommand("cargo", ["test", "--locked"]),
    spawnCommand(process.execPath, ["scripts/python.ts"]),
  ]);
  const executable = join(process.env.CARGO_TARGET_DIR ?? "target", "debug", "npivgae");
  await spawnCommand(process.execPath, [
    "scripts/python.ts",
    "tests/reference/exports.py",
    executable,
  ]);
}

async function runJavaScriptTests(): Promise<void> {
  await runPackageBinary("vitest", "vitest", ["run", "--config", "tests/unit/vitest.config.ts"]);
  await runPackageBinary("@playwright/test", "playwright", ["test", "--config", "tests/e2e"]);
}

await Promise.all([runNativeTests(), runJavaScriptTests()]);
