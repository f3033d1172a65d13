// The npm API's choice of step, and its use of Wasm memory in a browser without Symbol.dispose.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../scripts/shell";
import { EDGE_LIST_PATH } from "../support/main-job";
import { expect, test } from "./support";

const EDGE_LIST = readFileSync(EDGE_LIST_PATH, "utf8");

function parseExportedPi({ exports }) {
  const lines = new TextDecoder().decode(exports["pi.csv"]).trim().split("\n");
  return lines.map((line) => Float32Array.from(line.split(","), Number));
}

test("the API's arrays, scores and exports are all from the selected step", async () => {
  const { train } = await import("npivgae");
  // At this learning rate the validation AUC peaks well before the last step.
  const settings = { model: "npivgae", rate: 0.1, steps: 100 };
  const exports = ["pi.csv"];
  let lastProgress;
  const onProgress = (progress) => (lastProgress = progress);
  const picked = await train(EDGE_LIST, settings, { exports });
  const last = await train(EDGE_LIST, settings, { exports, onProgress, step: "last" });
  expect(picked.step).toBeLessThan(100);
  expect([last.step, last.validation]).toEqual([100, lastProgress.validation]);
  expect(last.pi).not.toEqual(picked.pi);
  for (const result of [picked, last]) expect(parseExportedPi(result)).toEqual(result.pi);

  const stopped = await train(EDGE_LIST, { ...settings, steps: picked.step }, { step: "last" });
  expect([stopped.embeddings, stopped.test]).toEqual([picked.embeddings, picked.test]);
  await expect(train(EDGE_LIST, settings, { step: "best" })).rejects.toThrow(/options\.step/);
});

test("without Symbol.dispose the API trains, and an abort frees its Wasm memory", async ({
  page,
  siteUrl,
}) => {
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.route("**/lib/*", (route) =>
    route.fulfill({ path: join(projectRoot, "lib", route.request().url().split("/").at(-1)) }),
  );
  await page.goto(`${siteUrl}blank`);
  const { nodeCount, errorNames, memorySizes } = await page.evaluate(async (edgeList) => {
    // Symbol.dispose is not configurable, so the global is replaced by a copy without it.
    const descriptors = Object.getOwnPropertyDescriptors(Symbol);
    delete descriptors.dispose;
    window.Symbol = Object.defineProperties(Symbol.bind(), descriptors);
    // Otherwise garbage collection could free a leaked run.
    delete window.FinalizationRegistry;
    const memories = [];
    const { instantiateStreaming } = WebAssembly;
    WebAssembly.instantiateStreaming = async (...args) => {
      const result = await instantiateStreaming(...args);
      memories.push(result.instance.exports.memory);
      return result;
    };

    const { train } = await import("./lib/index.js");
    const { ids } = await train(edgeList, { steps: 1 });
    const [errorNames, memorySizes] = [[], []];
    for (let index = 0; index < 12; index++) {
      const controller = new AbortController();
      const options = { signal: controller.signal, onProgress: () => controller.abort() };
      const settings = { model: "vgae", hidden: 256, steps: 1000 };
      errorNames.push(await train(edgeList, settings, options).catch(({ name }) => name));
      memorySizes.push(memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0));
    }
    return { nodeCount: ids.length, errorNames, memorySizes };
  }, EDGE_LIST);
  expect(nodeCount).toBe(305);
  expect(errorNames).toEqual(Array(12).fill("AbortError"));
  // If the runs leaked, memory would grow by over 1 MB per run.
  expect(memorySizes[3]).toBeGreaterThan(0);
  expect(memorySizes.at(-1) - memorySizes[3]).toBeLessThan(1e6);
});
