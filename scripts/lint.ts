// Checks format and lints on all code, types on the source, and links in the crate's documentation.

import { runCommand, spawnCommand, runPackageBinary } from "./shell.ts";
import { WASM_TARGET } from "./toolchain.ts";

runCommand("cargo", ["fmt", "--check"]);
const wasmTargets = [
  "--features",
  "page",
  "--bin",
  "trainer",
  "--bin",
  "reader",
  "--target",
  WASM_TARGET,
];
const clippy = [["--all-targets"], wasmTargets].map((targets) =>
  spawnCommand("cargo", ["clippy", "--locked", ...targets, "--", "-D", "warnings"]),
);
const denyDocWarnings = ["--config", 'build.rustdocflags=["-Dwarnings"]'];
const prettierPatterns = ["**/*.{ts,js,svelte,css}", "index.html"];
await Promise.all([
  ...clippy,
  spawnCommand("cargo", ["doc", "--locked", "--no-deps", "--lib", ...denyDocWarnings]),
  runPackageBinary("prettier", "prettier", ["--check", "--log-level", "warn", ...prettierPatterns]),
  runPackageBinary("eslint", "eslint", ["--max-warnings", "0"]),
  runPackageBinary("typescript", "tsc", []),
  runPackageBinary("svelte-check", "svelte-check", ["--fail-on-warnings"]),
]);
