// A Vite plugin for `virtual:core-version`, a hash of the compiled core.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { projectRoot } from "./shell.ts";

const MODULE_ID = "virtual:core-version";
const RESOLVED_ID = `\0${MODULE_ID}`;
const WASM_PATHS = ["reader/reader_bg.wasm", "simd128/trainer_bg.wasm", "relaxed/trainer_bg.wasm"];

export const coreVersionPlugin: Plugin = {
  name: "core-version",
  resolveId: (id) => (id === MODULE_ID ? RESOLVED_ID : undefined),
  load(id) {
    if (id !== RESOLVED_ID) return undefined;
    const hash = createHash("sha256");
    for (const path of WASM_PATHS.map((path) => join(projectRoot, "www/wasm", path))) {
      this.addWatchFile(path);
      hash.update(readFileSync(path));
    }
    return `export const CORE_VERSION = "${hash.digest("hex").slice(0, 16)}";`;
  },
};
