// Installs Rust's WebAssembly target and wasm-bindgen, where they are missing.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tryCommand, exitWithError, readCommandOutput, projectRoot, runCommand } from "./shell.ts";

export const WASM_TARGET = "wasm32-unknown-unknown";

export const toolchainDirectory = join(projectRoot, ".toolchain");

export function addWasmTarget(): void {
  const libraryDirectory = readCommandOutput("rustc", [
    "--print",
    "target-libdir",
    "--target",
    WASM_TARGET,
  ]);
  if (libraryDirectory && existsSync(libraryDirectory)) return;
  if (tryCommand("rustup", ["target", "add", WASM_TARGET])) return;
  exitWithError(
    `npivgae needs Rust with the ${WASM_TARGET} target.\n` +
      "Install it with rustup (https://rustup.rs), then run this command again.",
  );
}

/** The wasm-bindgen command of the version that Cargo.toml pins. */
export function getWasmBindgenPath(): string {
  const manifest = readFileSync(join(projectRoot, "Cargo.toml"), "utf8");
  const version =
    /^wasm-bindgen = "=(.+)"/m.exec(manifest)?.[1] ?? exitWithError("wasm-bindgen is not pinned");
  const localPath = join(toolchainDirectory, "bin", "wasm-bindgen");
  const installedPath = ["wasm-bindgen", localPath].find(
    (command) => readCommandOutput(command, ["--version"]) === `wasm-bindgen ${version}`,
  );
  if (installedPath) return installedPath;

  console.log(`Building wasm-bindgen ${version}. This is done once.`);
  // A debug build compiles several times faster, and still runs in a second or two.
  const options = ["--locked", "--debug", "--bin", "wasm-bindgen", "--root", toolchainDirectory];
  runCommand("cargo", ["install", `wasm-bindgen-cli@${version}`, ...options]);
  return localPath;
}
