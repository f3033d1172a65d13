// No single action causes data loss, and Forget deletes all stored data of a graph.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../scripts/shell";
import { readRecords, readTabRecords, writeRecords } from "./storage";
import { App, expect, test } from "./support";

const RING = ["ring.csv", "a,b\nb,c\nc,d\nd,e\ne,f\nf,a\n"];
const KARATE_HASH = "graph=karate&model=vgae&pace=full&steps=12";
/** The IndexedDB records that release 0.1.0 wrote at step 5, and its curves.csv at step 10. */
const RELEASE_FIXTURE = join(projectRoot, "tests/fixtures/browser-storage/0.1.0.json");

const exportCurves = async (app) => String(await app.exportFile("curves.csv"));

async function runTrainingSteps(app, stepCount) {
  const endStep = (await app.readNumber("step")) + stepCount;
  for (let index = 0; index < stepCount; index++) await app.clickButton("Step");
  await app.expectText("step", endStep);
}

async function waitUntilStored(app, expected) {
  await expect.poll(async () => (await readTabRecords(app.page)).about).toMatchObject(expected);
}

/** Trains on `RING` until the run finishes at step 12, and waits until it is stored. */
async function trainOnRingGraph(app) {
  await app.openHash(KARATE_HASH);
  await app.dropFiles(RING);
  await app.expectText("nodes", 6);
  await waitUntilStored(app, { title: "ring.csv", step: 12 });
}

const getWorkspaceList = (page) => page.getByRole("list", { name: "Kept workspaces" });

test("a paste is undone in one click, and both graphs stay stored", async ({ app, page }) => {
  await trainOnRingGraph(app);
  const expectedCurves = await exportCurves(app);
  await app.pasteText("Dear all\nSee you\n");
  await app.expectText("files", "pasted text");
  await app.clickButton("Back to ring.csv");
  await app.expectText("files", "ring.csv");
  await app.expectText("step", 12);
  expect(await exportCurves(app)).toBe(expectedCurves);

  await app.clickButton("Back to pasted text");
  await waitUntilStored(app, { title: "pasted text" });
  await page.reload();
  await app.clickButton("Your earlier work…");
  const ringGroup = getWorkspaceList(page).getByRole("listitem").filter({ hasText: "ring.csv" });
  await ringGroup.getByRole("button", { name: "Open" }).first().click();
  await app.expectText("files", "ring.csv");
  await app.expectText("step", 12);
});

test("each action that restarts a run is undone in one click", async ({ app, page }) => {
  await app.openHash(KARATE_HASH);
  await app.expectText("step", 12);
  const [expectedCurves, expectedHash] = [await exportCurves(app), app.getHashParams()];
  const actions = [
    () => app.clickButton("Reset"),
    () => app.clickButton("Play"),
    () => app.getField("Model").selectOption("gae"),
    () => app.submitField("Prior weight β", "50"),
    () => app.clickButton("New seed"),
  ];
  for (const action of actions) {
    const { id } = (await readTabRecords(page)).about;
    await action();
    await expect.poll(async () => (await readTabRecords(page)).about.id).not.toBe(id);
    const restartedId = (await readTabRecords(page)).about.id;
    await app.clickButton("Back to step 12");
    await expect.poll(async () => (await readTabRecords(page)).about?.id).not.toBe(restartedId);
    await app.expectText("step", 12);
    await expect.poll(() => app.getHashParams()).toEqual(expectedHash);
  }
  expect(await exportCurves(app)).toBe(expectedCurves);
});

test("Reset and a new seed in Compare are undone in one click", async ({ app }) => {
  await app.openHash(`${KARATE_HASH}&view=compare`);
  await app.expectText("step", 12);
  await app.clickButton("Reset");
  await app.expectText("step", 0);
  await app.clickButton("Back to step 12");
  await app.expectText("step", 12);
  await app.submitField("Seed", "7");
  await expect.poll(() => app.getHashParams().seed).toBe("7");
  await app.clickButton("Back to step 12");
  await expect.poll(() => app.getHashParams().seed).toBe("0");
  await app.expectText("step", 12);
});

test("fewer Steps than have been taken gives a run of that length", async ({ app, page }) => {
  await app.openHash(KARATE_HASH);
  await app.expectText("step", 12);
  await app.submitField("Steps", "5");
  await expect(page.getByTestId("step").locator("..")).toHaveText(/^5\s+of 5$/);
  await app.clickButton("Back to step 12");
  await expect(page.getByTestId("step").locator("..")).toHaveText(/^12\s+of 12$/);
});

test("a reload replays the steps and changes since the last write", async ({ app, page }) => {
  await app.openHash(KARATE_HASH);
  await app.expectText("step", 12);
  await app.clickButton("Reset");
  await app.expectText("step", 0);
  await runTrainingSteps(app, 2);
  await waitUntilStored(app, { step: 2 });
  // From here on the stored record lags the run, as it does between two checkpoints.
  await page.evaluate(() => void (IDBObjectStore.prototype.put = () => undefined));
  await runTrainingSteps(app, 2);
  await app.submitField("Prior weight β", "50");
  await runTrainingSteps(app, 3);
  const expectedCurves = await exportCurves(app);

  await page.reload();
  await app.expectText("step", 7);
  await app.expectText("run-status", "Paused.");
  await expect(page.getByTestId("curves")).toContainText("changed");
  expect(await exportCurves(app)).toBe(expectedCurves);
});

test("a reload keeps the selection and the what-if edits", async ({ app, page }) => {
  await app.openHash("graph=lesmis&model=vgae&view=explore&pace=full&steps=5");
  await app.expectText("step", 5);
  await app.submitField("Find a node", "Napoleon");
  await app.submitField("Try a link to any node", "Gavroche");
  await expect.poll(() => readTabRecords(page)).toHaveProperty(["section:whatIf"]);
  await page.reload();
  await expect(page.getByTestId("dossier")).toContainText("Napoleon");
  await expect(page.getByRole("region", { name: "What if" })).toContainText(
    "Napoleon – Gavroche: added",
  );
});

test("on plain http, Forget erases every copy in every tab", async ({
  siteUrl,
  playwright,
}, info) => {
  const { launchOptions, viewport } = info.project.use;
  const args = ["--host-resolver-rules=MAP classroom.test 127.0.0.1", "--no-proxy-server"];
  await using browser = await playwright.chromium.launch({ ...launchOptions, args });
  const page = await (await browser.newContext({ viewport })).newPage();
  const app = new App(page, siteUrl.replace("127.0.0.1", "classroom.test"));
  const readRingGraphRecords = async () =>
    (await readRecords(page)).filter((record) => JSON.stringify(record).includes("ring.csv"));
  await trainOnRingGraph(app);
  expect(await page.evaluate(() => [isSecureContext, "locks" in navigator])).toEqual([
    false,
    false,
  ]);
  const recordCount = (await readRingGraphRecords()).length;
  for (let count = 0; count < 2; count++) {
    await page.reload();
    await app.expectText("step", 12);
    await expect(page.getByTestId("kept")).toContainText("Kept");
  }
  expect(await readRingGraphRecords()).toHaveLength(recordCount);

  const duplicate = await app.duplicateTab();
  await duplicate.expectText("files", "ring.csv");
  await duplicate.expectText("step", 12);
  await duplicate.clickButton("Reset");
  await waitUntilStored(duplicate, { step: 0 });
  expect((await readTabRecords(page)).about.step).toBe(12);

  await app.clickButton("Forget");
  await expect(page.getByTestId("kept")).toContainText("Forgotten");
  await expect(duplicate.page.getByTestId("kept")).toContainText("Forgotten");
  await runTrainingSteps(duplicate, 1);
  await duplicate.page.reload();
  await expect(duplicate.getField("Built-in graph")).not.toHaveValue("");
  expect(await readRingGraphRecords()).toEqual([]);
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("ring.csv");

  await app.clickButton("Keep it again");
  await waitUntilStored(app, { title: "ring.csv", step: 12 });
});

test("the records of release 0.1.0 load completely, and Forget erases their copies", async ({
  app,
  page,
}) => {
  const { id, records, curves } = JSON.parse(readFileSync(RELEASE_FIXTURE, "utf8"));
  const copies = records.map(([[, recordName], value]) => [
    ["copy", recordName],
    recordName === "about" ? { ...value, id: "copy" } : value,
  ]);
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(`${app.url}blank`);
  await writeRecords(page, [...records, ...copies]);
  await page.evaluate((id) => sessionStorage.setItem("npivgae-workspace", id), id);

  const assertRunRestored = async () => {
    await app.expectText("files", "edges.txt");
    await app.expectText("step", 5);
    await expect(app.getField("Prior weight β")).toHaveValue("50");
    await expect(page.getByTestId("curves")).toContainText("changed");
    await expect(page.getByTestId("kept")).toContainText("Kept");
  };
  await page.goto(app.url);
  await assertRunRestored();
  // The second load reads the record that this release migrated from the legacy record.
  await page.reload();
  await assertRunRestored();
  await app.clickButton("Play");
  await app.expectText("step", 10);
  const getLosses = (text) => text.match(/(?<=^\d+,)[^,]+/gm).map(Number);
  expect(getLosses(await exportCurves(app))).toEqual(
    getLosses(curves).map((loss) => expect.closeTo(loss, 3)),
  );

  await app.clickButton("Forget");
  await expect(page.getByTestId("kept")).toContainText("Forgotten");
  expect(await readRecords(page)).toEqual([]);
});

test("a browser that stores no Blob still keeps the workspace", async ({ app, page }) => {
  await page.addInitScript(() => {
    const { put } = IDBObjectStore.prototype;
    const hasBlob = (value) =>
      value instanceof Blob ||
      (typeof value === "object" && Object.values(value ?? {}).some(hasBlob));
    IDBObjectStore.prototype.put = function (value, key) {
      if (hasBlob(value)) throw new DOMException("Error preparing Blob/File data", "UnknownError");
      return put.call(this, value, key);
    };
  });
  await trainOnRingGraph(app);
  await page.reload();
  await app.expectText("files", "ring.csv");
  await app.expectText("step", 12);
});

test("with all storage blocked, the page shows a warning and Undo still works", async ({
  app,
  page,
}) => {
  await page.addInitScript(() => {
    const throwAccessError = () => {
      throw new DOMException("Access is denied for this document.", "SecurityError");
    };
    for (const name of ["sessionStorage", "localStorage", "indexedDB", "caches"]) {
      Object.defineProperty(window, name, { get: throwAccessError });
    }
    navigator.locks.query = async () => throwAccessError();
  });
  await app.openHash(KARATE_HASH);
  await app.expectText("step", 12);
  await expect(page.getByTestId("kept")).toContainText("It allows this page no storage.");
  await app.dropFiles(RING);
  await app.expectText("nodes", 6);
  await page.getByTestId("undo").click();
  await app.expectText("nodes", 34);
  await app.expectText("step", 12);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("work on which the tab crashed is reopened only on request", async ({ app, page }) => {
  // A crashed page fires neither `pagehide` nor `visibilitychange`.
  await page.addInitScript(() => {
    for (const type of ["pagehide", "visibilitychange"]) {
      addEventListener(type, (event) => event.stopImmediatePropagation(), true);
    }
  });
  await app.openHash("graph=karate&model=vgae&pace=full&steps=100000");
  await app.dropFiles(RING);
  await waitUntilStored(app, { title: "ring.csv", playing: true });
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("stopped while it was working on ring.csv");
  await expect(app.getField("Built-in graph")).not.toHaveValue("");
  await app.clickButton("Open it anyway");
  await app.expectText("files", "ring.csv");
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible();
});

test("a run that exceeds the device's memory is refused", async ({ app, page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "deviceMemory", { value: 0.25 }));
  await app.openHash("nodes=20000&model=vgae&hidden=256");
  await expect(page.getByRole("alert")).toContainText("the limit is 128 MiB");
});
