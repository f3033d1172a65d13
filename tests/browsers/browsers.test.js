// The built site and the npm API in Firefox and WebKit. Run with `npm run test:browsers`.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { suite, test } from "node:test";
import { checkExports, EDGE_LIST_PATH, MAIN_JOB_SETTINGS, NODE_IDS } from "../support/main-job.js";
import { BROWSER_NAMES, startSession } from "./driver.js";
import { INSECURE_ORIGIN, PLANETOID_DIRECTORY, startServer } from "./server.js";

/** Each tab, with URL settings that populate it and a selector that matches once it is drawn. */
const TABS = [
  ["explore", "", "[data-testid=drawing] canvas"],
  ["blocks", "model=blocks", "[aria-label=Memberships]"],
  ["links", "model=predictor", "[data-testid=ranked]"],
  ["labels", "", "[data-testid=accuracy]"],
  ["compare", "", "main .uplot"],
  ["lesson", "", "main :is(canvas, svg circle)"],
  ["paper", "", "[data-testid=runs]"],
];

async function openEdgeList(session) {
  await session.dropFile(EDGE_LIST_PATH);
  await session.waitForText("nodes", NODE_IDS.length);
  await session.waitForText("step", 200);
}

async function runMainJob(session) {
  await openEdgeList(session);
  for (const view of ["curves", "projection", "pi"]) {
    const isDrawn = async () => (await session.countColoredPixels(view)) > 150;
    await session.waitUntil(isDrawn, `expected ${view} to be drawn`);
  }
  const testAuc = Number(await session.readTestId("test-auc"));
  await session.clickButton("Save…");
  await checkExports((name) => session.readDownload(name), testAuc);
  await session.clickButton("Close");
}

/** Counts the IndexedDB records that contain one of `markers`, as text or bytes. Runs in the page. */
async function countStoredRecords(markers) {
  const getResult = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const serializeValue = async (value) => {
    if (value instanceof Blob || value instanceof ArrayBuffer || ArrayBuffer.isView(value)) {
      return new Blob([value]).text();
    }
    if (!value || typeof value !== "object") return String(value);
    return (await Promise.all(Object.values(value).map(serializeValue))).join();
  };
  let recordCount = 0;
  for (const { name } of await indexedDB.databases()) {
    const database = await getResult(indexedDB.open(name));
    for (const store of database.objectStoreNames) {
      const records = await getResult(database.transaction(store).objectStore(store).getAll());
      const texts = await Promise.all(records.map(serializeValue));
      recordCount += texts.filter((text) => markers.some((marker) => text.includes(marker))).length;
    }
    database.close();
  }
  return recordCount;
}

const TESTS = {
  async "a real edge list trains and exports"(session, { origin }) {
    await session.openUrl(`${origin}/site/#${MAIN_JOB_SETTINGS}`);
    await runMainJob(session);
  },

  async "every tab and a figure are drawn"(session, { origin }) {
    await session.openUrl(`${origin}/site/#pace=full&steps=30`);
    await session.waitForText("step", 30);
    await session.clickButton("Table and files of embedding");
    await session.findElement("dialog img");
    assert.match(await session.readDownload("embedding.png", "Save as PNG"), /^.PNG/);
    await session.saveScreenshot("tab-figure");
    const { height } = await (await session.findElement("dialog")).getRect();
    assert.ok(height < 600, `the dialog is ${height} px high`);
    await session.clickButton("Close");
    for (const [view, settings, selector] of TABS) {
      await session.driver.get(`${origin}/site/#pace=full&steps=30&view=${view}&${settings}`);
      const isCurrentTab = async () =>
        (await session.readTexts("header [aria-current=true]"))[0].toLowerCase() === view;
      await session.waitUntil(isCurrentTab, `expected the ${view} tab`);
      await session.findElement(selector);
      if (!["lesson", "paper"].includes(view)) await session.waitForText("step", 30);
      await session.saveScreenshot(`tab-${view}`);
      assert.deepEqual(await session.listErrors(), [], view);
    }
  },

  async "the npm API trains and aborts"(session, { origin }) {
    await session.openUrl(`${origin}/site/#steps=1`);
    const result = await session.runScript(`return (async () => {
      const { train } = await import("/lib/index.js");
      const graph = "a b\\nb c\\nc a\\nc d";
      const aborted = await train(graph, {}, { signal: AbortSignal.abort() }).catch((e) => e.name);
      const { ids, embeddings } = await train(graph, { steps: 5, latent: 3 });
      return { aborted, ids, dimension: embeddings[0].length };
    })()`);
    assert.deepEqual(result, { aborted: "AbortError", ids: ["a", "b", "c", "d"], dimension: 3 });
  },

  async "a long slider drag ends with its value in the URL"(session, { origin }) {
    await session.openUrl(`${origin}/site/#nodes=40&steps=100000`);
    const slider = await session.findElement('input[aria-label="Prior weight β slider"]');
    // WebKit throws after 100 history updates in 10 s.
    const actions = session.driver.actions().move({ origin: slider }).press();
    for (let index = 0; index < 250; index++) {
      actions.move({ origin: slider, x: index % 2 ? -30 : -10, duration: 0 }).pause(20);
    }
    await actions.release().perform();
    const hasSliderValue = async () => {
      const { hash } = new URL(await session.driver.getCurrentUrl());
      const expected = await slider.getAttribute("aria-valuetext");
      return new URLSearchParams(hash.slice(1)).get("beta") === expected;
    };
    await session.waitUntil(hasSliderValue, "expected the slider's value in the URL");
  },

  async "a workspace survives a reload, in WebKit's private mode too"(session, { origin }) {
    await session.openUrl(`${origin}/site/#${MAIN_JOB_SETTINGS}`);
    await openEdgeList(session);
    await session.waitForText("kept", /Kept in this browser/);
    await session.reloadPage();
    await session.waitForText("nodes", NODE_IDS.length);
  },

  async "on plain http the main job runs, and Forget leaves nothing"(session) {
    await session.openUrl(`${INSECURE_ORIGIN}/site/#${MAIN_JOB_SETTINGS}`);
    assert.equal(await session.runScript(() => isSecureContext), false);
    await runMainJob(session);
    for (let reloadCount = 0; reloadCount < 3; reloadCount++) {
      await session.reloadPage();
      await session.waitForText("nodes", NODE_IDS.length);
      await session.waitForText("kept", /Kept in this browser/);
    }
    const countRecords = () =>
      session.runScript(countStoredRecords, ["flights-airport", "ABE,ATL"]);
    assert.ok((await countRecords()) > 0);
    await session.clickButton("Forget");
    await session.waitForText("kept", /Forgotten/);
    const isEmpty = async () => (await countRecords()) === 0;
    await session.waitUntil(isEmpty, "expected no IndexedDB record of the edge list");
  },

  async "on plain http Cora downloads once, despite a 429"(session, { dataRequests }, context) {
    if (!existsSync(PLANETOID_DIRECTORY)) return context.skip(`${PLANETOID_DIRECTORY} is missing`);
    await session.openUrl(
      `${INSECURE_ORIGIN}/site/#steps=1&graph=cora&data=${INSECURE_ORIGIN}/data`,
    );
    await session.waitForText("nodes", 2708);
    await session.reloadPage();
    await session.waitForText("nodes", 2708);
    assert.equal(dataRequests.length, 7);
  },

  async "the main job runs in a cross-site iframe"(session, { port }) {
    await session.driver.get(`http://localhost:${port}/embed`);
    await session.driver.switchTo().frame(0);
    await session.waitForApp();
    await runMainJob(session);
    await session.waitForText("kept", /Kept in this browser/);
    await session.clickButton("Save…");
    await session.clickButton("Copy");
    const isCopied = async () => /Copied/.test((await session.readTexts("dialog"))[0]);
    await session.waitUntil(isCopied, "expected the link to be copied");
  },
};

for (const browserName of BROWSER_NAMES) {
  suite(browserName, () => {
    for (const [title, runTest] of Object.entries(TESTS)) {
      test(title, async (context) => {
        const server = await startServer();
        context.after(server.close);
        const session = await startSession(browserName, server.port);
        try {
          await runTest(session, { ...server, origin: `http://127.0.0.1:${server.port}` }, context);
          assert.deepEqual(await session.listErrors(), []);
        } finally {
          await session.saveScreenshot(title).finally(() => session.close());
        }
      });
    }
  });
}
