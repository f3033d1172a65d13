// Applies the URL's hash: a link that the user opened, or Back and Forward.

import type { Upload } from "../datasets/import-files";
import { getErrorMessage } from "../worker/errors";
import type { DatasetLoader } from "./dataset-loader";
import type { DatasetStore } from "./dataset.svelte";
import type { ErrorStore } from "./errors.svelte";
import type { LoadProgress } from "./load-progress.svelte";
import { getFieldDefaults } from "./page-fields";
import type { RunLifecycle } from "./run-lifecycle";
import type { RunController } from "./run.svelte";
import type { SettingsStore } from "./settings.svelte";
import type { UrlState } from "./url-state";
import { validateValue } from "./validation";

interface LinkNavigatorDependencies {
  dataset: DatasetStore;
  errors: ErrorStore;
  lifecycle: RunLifecycle;
  loader: DatasetLoader;
  loadProgress: LoadProgress;
  run: RunController;
  settings: SettingsStore;
  url: UrlState;
}

export class LinkNavigator {
  constructor(private readonly stores: LinkNavigatorDependencies) {}

  handleHashChange(): void {
    const { lifecycle, loadProgress, run, settings, url } = this.stores;
    if (!url.readRoute()) loadProgress.cancelLoad();
    url.isLinkPending = true;
    run.enqueueTask(async () => {
      // The hash is read again, because it may have changed while this task was queued.
      const route = url.acceptNavigation();
      try {
        if (route) settings.commitValues({ ...settings.values, ...route });
        else await lifecycle.updateComparisonWithUndo(() => this.openLink(url.readEntries()));
      } finally {
        url.isLinkPending = false;
      }
    });
  }

  /**
   * Call from a task in the run's queue. A link specifies a whole run, so it always starts one.
   * Invalid `entries` are reported and ignored. A link without `graph` applies to the user's open
   * graph, or else to `storedUpload`, which this tab had before a reload.
   */
  async openLink(entries: [name: string, text: string][], storedUpload?: Upload): Promise<void> {
    const { dataset, errors, lifecycle, loader, run, settings } = this.stores;
    const fields = settings.requireFields();
    const values = getFieldDefaults(fields);
    const errorMessages: string[] = [];
    for (const [name, text] of entries) {
      try {
        values[name] = await validateValue(run.engine, fields, name, text);
      } catch (error) {
        errorMessages.push(getErrorMessage(error));
      }
    }
    errors.message =
      errorMessages.length > 0 ? `Ignored in the link: ${errorMessages.join("; ")}.` : undefined;

    const hasGraphKey = entries.some(([name]) => name === "graph");
    if (!hasGraphKey && dataset.upload) {
      await lifecycle.restartRun(values);
    } else if (!hasGraphKey && storedUpload) {
      const { signal } = new AbortController();
      await lifecycle.openGraph(values, storedUpload, signal, { isUpload: true });
    } else {
      await loader.openBuiltInGraph(values);
    }
  }
}
