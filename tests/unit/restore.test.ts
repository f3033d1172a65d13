import { expect, test } from "vitest";
import {
  importFile,
  openApp,
  openPausedApp,
  reloadApp,
  setValue,
  runTrainingSteps,
  waitUntilIdle,
} from "./support/app.svelte";

test("a reload replays each change of settings at its step", async () => {
  const app = await openPausedApp();
  await runTrainingSteps(app.run, 2);
  await setValue(app, "beta", "2");
  await runTrainingSteps(app.run, 2);
  const { run } = await reloadApp(app);
  expect(run.records).toEqual(["1", "1", "2", "2"]);
  expect(run).toMatchObject({ playing: false, changeSteps: [2] });
});

test("a reload restores the user's graph and the sections", async () => {
  const app = await openApp();
  await importFile(app, "edges.csv");
  app.selection.selectNode(1);
  app.whatIf.toggleEdge(0, 1);
  const { dataset, selection, whatIf } = await reloadApp(app);
  expect(dataset.upload?.files[0]?.name).toBe("edges.csv");
  expect(selection.nodes).toEqual([1]);
  expect(whatIf.isToggled(1, 0)).toBe(true);
});

test("the displayed step survives a reload, but not a restart", async () => {
  const app = await openApp();
  expect(app.run.snapshot?.stepChoice).toBe("picked");
  app.run.selectStep("last");
  await waitUntilIdle(app.run);
  const reloaded = await reloadApp(app);
  expect(reloaded.run.snapshot?.stepChoice).toBe("last");
  await setValue(reloaded, "beta", "2");
  expect((await reloadApp(reloaded)).run.snapshot?.stepChoice).toBe("picked");
});

test("undo reopens the replaced run, and can itself be undone", async () => {
  const app = await openApp("steps=2");
  await setValue(app, "beta", "2");
  app.restorer.undoReplacement();
  await waitUntilIdle(app.run);
  expect(app.run.records).toEqual(["1", "1"]);
  expect(app.settings.values.beta).toBe("1");
  app.restorer.undoReplacement();
  await waitUntilIdle(app.run);
  expect(app.run.records).toEqual(["2", "2"]);
});

test("after a crash, the workspace is opened only on request", async () => {
  const app = await openApp();
  await importFile(app, "large.csv");
  const reloaded = await reloadApp(app, true);
  expect(reloaded.dataset.upload).toBeUndefined();
  expect(reloaded.restorer.crashedWorkspace?.title).toBe("large.csv");
  reloaded.restorer.crashedWorkspace?.openWorkspace();
  await waitUntilIdle(reloaded.run);
  expect(reloaded.dataset.upload?.files[0]?.name).toBe("large.csv");
});

test("opening an erased workspace is an error that retains the run", async () => {
  const app = await openApp();
  app.restorer.openStoredWorkspace("erased");
  await waitUntilIdle(app.run);
  expect(app.errors.message).toContain("erased in another tab");
  expect(app.run.step).toBe(20);
});
