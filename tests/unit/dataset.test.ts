import { expect, test } from "vitest";
import { CancelledError } from "../../www/worker/errors";
import { importFile, openApp, openLink, waitUntilIdle } from "./support/app.svelte";
import { FakeWorker } from "./support/fake-worker";

test("an import replaces the graph, its worker and its selection", async () => {
  const app = await openApp();
  const [previousWorker] = FakeWorker.listActiveWorkers();
  app.selection.selectNode(50);
  await importFile(app, "private.csv");
  expect(app.dataset.upload?.files[0]?.name).toBe("private.csv");
  expect(app.selection.nodes).toEqual([]);
  expect(previousWorker?.isTerminated).toBe(true);
  expect(FakeWorker.listActiveWorkers()).toHaveLength(1);
  expect(app.url.hash).not.toMatch(/private|graph=/);
});

test("a rejected import retains the run, and offers its tables", async () => {
  const app = await openApp();
  const { records } = app.run;
  await importFile(app, "empty.csv", "");
  expect(app.errors.message).toBe("the file is empty");
  expect(app.errors.rejectedImport?.previews).toEqual([{ table: "empty.csv" }]);
  expect(app.run.records).toBe(records);
  expect(app.loadProgress.stage).toBeUndefined();
  expect(FakeWorker.listActiveWorkers()).toHaveLength(1);
});

test("a newer import cancels a slower one", async () => {
  const app = await openApp();
  let provideSlowFiles: (files: File[]) => void = () => undefined;
  const slowImport = app.loader.importFiles(
    () => new Promise((resolve) => (provideSlowFiles = resolve)),
  );
  await importFile(app, "fast.csv");
  provideSlowFiles([new File(["a b"], "slow.csv")]);
  await expect(slowImport).rejects.toBeInstanceOf(CancelledError);
  expect(app.dataset.upload?.files[0]?.name).toBe("fast.csv");
  expect(FakeWorker.listActiveWorkers()).toHaveLength(1);
});

test("a link replaces the user's graph only if it names a graph", async () => {
  const app = await openApp();
  await importFile(app, "edges.csv");
  await openLink(app, "pace=full&seed=3");
  expect(app.dataset.upload).toBeDefined();
  await openLink(app, "pace=full&graph=communities");
  expect(app.dataset.upload).toBeUndefined();
});

test("after its worker crashes, the run is paused at step 0 in a new worker", async () => {
  const app = await openApp();
  FakeWorker.listActiveWorkers()[0]?.simulateCrash();
  app.editor.setValue("beta", "2");
  await waitUntilIdle(app.run);
  expect(app.errors.message).toMatch(/worker stopped.*back at step 0/);
  expect(app.run).toMatchObject({ step: 0, playing: false });
  expect(FakeWorker.listActiveWorkers()).toHaveLength(1);
});
