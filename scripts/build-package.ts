// Builds lib/: the package's API with inlined Wasm, its type declarations, and its executable.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { build } from "vite";
import { projectRoot } from "./shell.ts";

const getSourcePath = (name: string): string => join(projectRoot, `www/sdk/${name}.ts`);

// The syntax target is Vite's default, as for the site, since the API also runs in browsers.
await build({
  root: projectRoot,
  configFile: false,
  logLevel: "warn",
  build: {
    outDir: "lib",
    lib: {
      entry: { index: getSourcePath("index"), serve: getSourcePath("serve") },
      formats: ["es"],
    },
    rolldownOptions: { external: [/^node:/, "sirv"] },
    chunkSizeWarningLimit: Infinity,
  },
});
const { outputText } = ts.transpileDeclaration(readFileSync(getSourcePath("index"), "utf8"), {});
writeFileSync(join(projectRoot, "lib/index.d.ts"), outputText);
