import { fileURLToPath } from "node:url";
import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { chapterPlugin } from "./scripts/chapter.ts";
import { coreVersionPlugin } from "./scripts/core-version.ts";

// The package exports only a loader that fetches from the web, so its data is aliased by path.
const vegaDataDirectory = fileURLToPath(
  new URL("node_modules/vega-datasets/data", import.meta.url),
);

/** Precaches every file on the first visit. A new release waits until the page is reloaded. */
const serviceWorkerPlugin = VitePWA({
  strategies: "injectManifest",
  srcDir: "www/app",
  // Browsers that have the site cached look for updates at sw.js, so the name must not change.
  filename: "sw.ts",
  injectRegister: false,
  manifest: false,
  injectManifest: {
    globPatterns: ["**/*.{html,js,css,wasm,svg,woff2}"],
    maximumFileSizeToCacheInBytes: 8e6,
    rollupFormat: "iife",
  },
});

export default defineConfig({
  // Relative URLs let the site be served under any sub-path.
  base: "./",
  plugins: [svelte({ configFile: false }), chapterPlugin, coreVersionPlugin, serviceWorkerPlugin],
  resolve: { alias: { "vega-data": vegaDataDirectory } },
  // The largest chunk is Vega, which is fetched only to export a figure.
  build: { chunkSizeWarningLimit: 900 },
  worker: { format: "es" },
  server: { watch: { ignored: ["**/target/**", "**/.toolchain/**"] } },
});
