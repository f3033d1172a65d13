// Opens and reloads the page's stores, without its components.

import { expect, onTestFinished, vi } from "vitest";
import { AppContainer } from "../../../www/app/app-container.svelte";
import { readWorkspace } from "../../../www/persistence/workspace-store";
import type { TrainingLoop } from "../../../www/stores/training-loop.svelte";

const VIEWS = ["training", "labels", "compare", "lesson"].map((name) => ({
  name,
  label: name,
  help: "",
}));

/** Destroys the open page's effects and returns its `pagehide` listeners. */
let closePage: (() => EventListener[]) | undefined;

/** Waits until `loop` has no queued task and is not training. */
export async function waitUntilIdle(loop: TrainingLoop): Promise<void> {
  await new Promise<void>((resolve) => loop.enqueueTask(async () => resolve()));
  await expect.poll(() => loop.isBusy).toBe(false);
}

/** Takes `stepCount` single steps. */
export async function runTrainingSteps(loop: TrainingLoop, stepCount: number): Promise<void> {
  for (let index = 0; index < stepCount; index++) loop.runSingleStep();
  await waitUntilIdle(loop);
}

async function loadPage(): Promise<AppContainer> {
  const listenerSpy = vi.spyOn(globalThis, "addEventListener").mockImplementation(() => undefined);
  const app = new AppContainer({ views: VIEWS, chapterCount: 2 });
  const pagehideListeners = listenerSpy.mock.calls
    .filter(([type]) => type === "pagehide")
    .map(([, listener]) => listener as EventListener);
  listenerSpy.mockRestore();
  const destroyEffects = $effect.root(() => app.autosave.registerEffects());
  closePage = () => {
    destroyEffects();
    // Without a graph, a write that is still scheduled stores nothing.
    app.dataset.source = undefined;
    return pagehideListeners;
  };
  onTestFinished(() => void closePage?.());
  await waitUntilIdle(app.run);
  return app;
}

/** Opens the link `#query`, and waits for its run to finish. */
export function openApp(query = ""): Promise<AppContainer> {
  history.replaceState(null, "", `#pace=full&${query}`);
  return loadPage();
}

/** Opens the link `#query`, with its run paused at step 0. */
export async function openPausedApp(query = ""): Promise<AppContainer> {
  const app = await openApp(query);
  app.run.requestReset();
  await waitUntilIdle(app.run);
  return app;
}

/** Waits until IndexedDB contains the current state of `app`. */
export async function waitUntilSaved(app: AppContainer): Promise<void> {
  const { info, sections } = app.autosave.getWorkspace() ?? expect.unreachable();
  await expect
    .poll(async () => {
      const stored = await readWorkspace(info.id);
      return stored && [stored.info.step, stored.info.values, stored.sections];
    })
    .toEqual([info.step, info.values, sections]);
  await expect.poll(() => sessionStorage.getItem("npivgae-workspace")).toBe(info.id);
}

/** Reloads `app`. If `hasCrashed`, skips `pagehide` and marks the previous page as busy. */
export async function reloadApp(app: AppContainer, hasCrashed = false): Promise<AppContainer> {
  await waitUntilSaved(app);
  const pagehideListeners = closePage?.() ?? [];
  if (hasCrashed) {
    sessionStorage.setItem("npivgae-page", JSON.stringify({ id: "crashed", isBusy: true }));
  } else {
    for (const listener of pagehideListeners) listener(new Event("pagehide"));
  }
  return loadPage();
}

/** Navigates to `#query`, as if the user had edited the URL. */
export async function openLink(app: AppContainer, query: string): Promise<void> {
  history.pushState(null, "", `#${query}`);
  app.linkNavigator.handleHashChange();
  await waitUntilIdle(app.run);
}

export async function setValue(app: AppContainer, name: string, text: string): Promise<void> {
  app.editor.setValue(name, text);
  await waitUntilIdle(app.run);
}

export async function importFile(app: AppContainer, name: string, text = "a b"): Promise<void> {
  await app.loader.importFiles(() => [new File([text], name)]).catch(app.errors.reportError);
  await waitUntilIdle(app.run);
}
