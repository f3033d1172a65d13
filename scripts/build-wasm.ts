// Compiles the core into www/wasm, with its TypeScript types.

import { runCommand, spawnCommand } from "./shell.ts";
import { addWasmTarget, WASM_TARGET, getWasmBindgenPath } from "./toolchain.ts";

/** Wasm has no run-time feature dispatch, so the page selects one of these builds. */
const BUILDS = {
  simd128: { features: "+simd128", modules: ["trainer", "reader"] },
  relaxed: { features: "+simd128,+relaxed-simd", modules: ["trainer"] },
};

addWasmTarget();
const options = ["--release", "--locked", "--features", "page", "--target", WASM_TARGET];
// Each build ends with minutes of single-threaded LTO, so the builds run concurrently.
const builds = Object.entries(BUILDS).map(([name, { features, modules }]) => {
  const targets = modules.flatMap((module) => ["--bin", module]);
  return spawnCommand(
    "cargo",
    ["build", ...options, "--target-dir", `target/${name}`, ...targets],
    {
      env: { ...process.env, CARGO_ENCODED_RUSTFLAGS: `-Ctarget-feature=${features}` },
    },
  );
});
const bindgen = getWasmBindgenPath();
await Promise.all(builds);
for (const [name, { modules }] of Object.entries(BUILDS)) {
  for (const module of modules) {
    const wasmPath = `target/${name}/${WASM_TARGET}/release/${module}.wasm`;
    const outputDirectory = `www/wasm/${module === "trainer" ? name : module}`;
    runCommand(bindgen, [
      wasmPath,
      "--target",
      "web",
      "--out-dir",
      outputDirectory,
      "--remove-name-section",
    ]);
  }
}
