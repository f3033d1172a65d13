import { defineConfig } from "@playwright/test";
import { getChromiumPath } from "../../scripts/chromium";

/** The specs that run the native command line. */
const NATIVE_SPECS = [
  "e2e/saved-results.spec.js",
  "contract/{command-line,readme,recorded-runs}.spec.js",
];

export default defineConfig({
  testDir: "..",
  outputDir: "../../target/playwright",
  reporter: "list",
  // Most tests spend more time waiting than computing.
  workers: 2,
  fullyParallel: true,
  // The report lists a test that passes only on its retry as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  // Projects start in this order, so `cargo test` can compile while the first project runs.
  projects: [
    { name: "page", testMatch: "{e2e,contract}/*.spec.js", testIgnore: NATIVE_SPECS },
    // A test that starts before the binary is compiled waits for it.
    { name: "native", testMatch: NATIVE_SPECS, timeout: 900_000 },
  ],
  use: {
    serviceWorkers: "block",
    viewport: { width: 1366, height: 768 },
    launchOptions: { executablePath: getChromiumPath() },
  },
});
