import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig, type Plugin } from "vitest/config";

/** A constant version, so that the unit tests need no Wasm build. */
const coreVersion: Plugin = {
  name: "core-version",
  resolveId: (id) => (id === "virtual:core-version" ? `\0${id}` : undefined),
  load: (id) =>
    id === "\0virtual:core-version" ? 'export const CORE_VERSION = "current";' : undefined,
};

export default defineConfig({
  plugins: [svelte({ configFile: false }), coreVersion],
  // Svelte's server build has no reactivity.
  resolve: { conditions: ["browser"] },
  test: {
    include: ["tests/unit/*.test.ts"],
    setupFiles: ["tests/unit/support/setup.ts"],
    environment: "happy-dom",
    testTimeout: 30_000,
    expect: { poll: { interval: 5, timeout: 10_000 } },
  },
});
