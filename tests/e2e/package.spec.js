// The npm package's API and its command, as they are built into lib/.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { projectRoot } from "../../scripts/shell";
import { App, expect, test } from "./support";

/** Two cliques of 12 nodes, joined by one edge. */
const CLIQUES = [["007", 12]];
for (let i = 0; i < 24; i++) {
  for (let j = i + 1; j < 24; j++) if (i < 12 === j < 12) CLIQUES.push([i || "007", j]);
}

test("the API trains in Node, and rejects invalid input", async () => {
  const { train } = await import("npivgae");
  const steps = [];
  const options = { onProgress: ({ step }) => steps.push(step), exports: ["blocks.csv"] };
  const { ids, memberships, pi, exports } = await train(
    CLIQUES,
    { model: "blocks", steps: 30 },
    options,
  );
  const getBlock = (id) => Number(memberships[ids.indexOf(id)][1] > 0.5);
  expect([pi.length, steps.at(-1)]).toEqual([2, 30]);
  expect([getBlock("5"), 1 - getBlock("20")]).toEqual([getBlock("007"), getBlock("007")]);
  expect(new TextDecoder().decode(exports["blocks.csv"])).toMatch(/^node,block,q0,q1\n/);

  expect(
    (await train("a b\nb c\n", { latent: 3, steps: 2 })).embeddings.map((row) => row.length),
  ).toEqual([3, 3, 3]);
  await expect(train(CLIQUES, { modle: "gae" })).rejects.toThrow(/modle/);
  await expect(train(CLIQUES, {}, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
});

test("the command serves the page on loopback, where the API runs too", async ({ page }) => {
  const server = spawn(process.execPath, [join(projectRoot, "lib/serve.js"), "--port", "0"]);
  try {
    const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(String(await once(server.stdout, "data")));
    const app = new App(page, url);
    await app.openHash("pace=full&steps=5");
    await app.expectText("step", 5);
    await page.route("**/lib/*", (route) =>
      route.fulfill({ path: join(projectRoot, new URL(route.request().url()).pathname) }),
    );
    const nodeCount = await page.evaluate(
      async ([path, edges]) => (await (await import(path)).train(edges, { steps: 5 })).ids.length,
      [`${url}lib/index.js`, CLIQUES],
    );
    expect(nodeCount).toBe(24);
  } finally {
    server.kill();
  }
});
