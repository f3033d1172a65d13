// Single-core throughput of the all-pairs kernel, relative to a loop of only multiply-adds.

import { join } from "node:path";
import type * as Core from "../../www/wasm/simd128/trainer";
import { projectRoot } from "../shell.ts";
import { type BenchmarkContext, runNativeCommand, type BenchmarkTable } from "./harness.ts";

const LATENT_DIMS = [8, 12, 16, 20, 32, 64];

export async function benchmarkKernel({
  browser,
  siteUrl,
}: BenchmarkContext): Promise<BenchmarkTable> {
  const page = await browser.newPage();
  await page.route(`${siteUrl}**`, (route) => {
    const path = route.request().url().slice(siteUrl.length);
    return route.fulfill(
      path ? { path: join(projectRoot, "www/wasm", path) } : { contentType: "text/html" },
    );
  });
  await page.goto(siteUrl);
  const measureBuildThroughput = (build: string, latent: number): Promise<Core.KernelThroughput> =>
    page.evaluate(
      async ([path, latent]) => {
        const core = (await import(path)) as typeof Core;
        await core.default();
        // The first call warms up the JIT.
        core.measureKernelThroughput(latent);
        return core.measureKernelThroughput(latent);
      },
      [`${siteUrl}${build}/trainer.js`, latent] as const,
    );
  const table: BenchmarkTable = {};
  for (const build of ["relaxed", "simd128", "native"]) {
    const row: BenchmarkTable[string] = (table[build] = {});
    for (const latent of LATENT_DIMS) {
      const { peak = NaN, kernel = NaN } =
        build === "native"
          ? runNativeCommand("kernel", [], { latent })
          : await measureBuildThroughput(build, latent);
      row["peak, billions/s"] ??= peak / 1e9;
      row[`% at d = ${latent}`] = (100 * kernel) / peak;
    }
  }
  await page.close();
  return table;
}
