import { describe, expect, test } from "vitest";
import {
  openApp,
  openLink,
  openPausedApp,
  setValue,
  runTrainingSteps,
  waitUntilIdle,
} from "./support/app.svelte";

test("Reset leaves the run paused even if a task queued before it starts playback", async () => {
  const app = await openPausedApp();
  app.run.startPlayback();
  app.run.requestReset();
  await waitUntilIdle(app.run);
  expect([app.run.playing, app.run.step]).toEqual([false, 0]);
});

describe("an edit", () => {
  test("applies from the next step of an unfinished run, and is marked", async () => {
    const app = await openPausedApp();
    await runTrainingSteps(app.run, 2);
    await setValue(app, "beta", "2.0");
    await runTrainingSteps(app.run, 1);
    expect(app.run.records).toEqual(["1", "1", "2"]);
    expect(app.run.changeSteps).toEqual([2]);
    expect(location.hash).toContain("beta=2&");
  });

  test("restarts a finished run", async () => {
    const app = await openApp("steps=3");
    await setValue(app, "beta", "2");
    expect(app.run.records).toEqual(["2", "2", "2"]);
  });

  test("of steps extends a finished run without restarting it", async () => {
    const app = await openApp("steps=3");
    const { undoTarget } = app.autosave;
    await setValue(app, "steps", "5");
    expect(app.run.step).toBe(5);
    expect(app.autosave.undoTarget).toBe(undoTarget);
  });

  test("of the view leaves the run unchanged", async () => {
    const app = await openApp();
    const { records } = app.run;
    await setValue(app, "view", "labels");
    expect(app.run.records).toBe(records);
  });

  test("of the model resets the prior", async () => {
    const app = await openApp("prior=flat");
    await setValue(app, "model", "gae");
    expect(app.settings.values).toMatchObject({ model: "gae", prior: "auto" });
  });

  test("is rejected together with the edits queued beside it if it is invalid", async () => {
    const app = await openApp();
    app.editor.setValue("seed", "5");
    await setValue(app, "beta", "high");
    expect(app.errors.message).toBe('invalid beta: "high"');
    expect(app.settings.values).toMatchObject({ seed: "0", beta: "1" });
  });

  test("is superseded by a later edit of the same setting that is queued with it", async () => {
    const app = await openApp();
    for (const text of ["invalid", "3", "4"]) app.editor.setValue("beta", text);
    await waitUntilIdle(app.run);
    expect(app.errors.message).toBeUndefined();
    expect(app.settings.values.beta).toBe("4");
  });
});

describe("a link", () => {
  test("opens without its invalid entries, which are reported", async () => {
    const app = await openApp("beta=high&view=nowhere&seed=7");
    expect(app.errors.message).toMatch(/^Ignored in the link: invalid beta.*; view must be one of/);
    expect(app.settings.values).toMatchObject({ beta: "1", view: "training", seed: "7" });
  });

  test.each([
    ["lanes=prior:flat", "lanes must list 2 to 4 runs"],
    ["lanes=seed:1;seed:2", "a lane's setting must be one of model, prior, beta,"],
    ["hide=nothing", "hide must be one of header,"],
    ["data=mailto:nobody", "data must be the address of a folder on the web"],
  ])("reports %s", async (query, expectedMessage) => {
    expect((await openApp(query)).errors.message).toContain(expectedMessage);
  });

  test("resets the settings that it omits", async () => {
    const app = await openApp("beta=3");
    await openLink(app, "pace=full&seed=1");
    expect(app.settings.values).toMatchObject({ beta: "1", seed: "1" });
  });

  test("that differs only in its view retains the run", async () => {
    const app = await openApp();
    const { records } = app.run;
    await openLink(app, "view=lesson&chapter=2");
    expect(app.settings.values).toMatchObject({ view: "lesson", chapter: "2", pace: "full" });
    expect(app.run.records).toBe(records);
  });

  test("contains only the keys of the open view, with lists unescaped", async () => {
    const app = await openApp("hide=header,graph");
    expect(app.url.hash).not.toContain("lanes=");
    await setValue(app, "view", "compare");
    expect(app.url.hash).toContain("lanes=prior:normal;prior:flat;prior:jeffreys");
    await setValue(app, "view", "lesson");
    expect(app.url.hash).toBe("#view=lesson&chapter=1&hide=header,graph");
  });
});
