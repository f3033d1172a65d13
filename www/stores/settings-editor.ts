// Validates the user's edits, and decides whether each opens a graph, restarts the run, updates the
// run from its next step, or changes only the view.

import type { FieldValues } from "../worker/types";
import type { DatasetLoader } from "./dataset-loader";
import type { DatasetStore } from "./dataset.svelte";
import type { ErrorStore } from "./errors.svelte";
import type { LoadProgress } from "./load-progress.svelte";
import type { RunLifecycle } from "./run-lifecycle";
import type { RunController } from "./run.svelte";
import type { SettingsStore } from "./settings.svelte";
import { validateValue } from "./validation";

interface SettingsEditorDependencies {
  dataset: DatasetStore;
  errors: ErrorStore;
  lifecycle: RunLifecycle;
  loader: DatasetLoader;
  loadProgress: LoadProgress;
  run: RunController;
  settings: SettingsStore;
}

export class SettingsEditor {
  /** Edits are merged while the run's queue is busy, so only a slider's last value is applied. */
  private pendingEdits: FieldValues = {};

  constructor(private readonly stores: SettingsEditorDependencies) {}

  setValue(name: string, text: string): void {
    this.setValues({ ...(name === "model" && this.getModelDependentDefaults(text)), [name]: text });
  }

  /** If any of `edits` is invalid, none is applied and the error is reported. */
  setValues(edits: FieldValues): void {
    const { loadProgress, run } = this.stores;
    if (edits.graph) loadProgress.cancelLoad();
    this.pendingEdits = { ...this.pendingEdits, ...edits };
    run.enqueueTask(() => this.applyPendingEdits());
  }

  setModelAndRun(model: string): void {
    this.setValue("model", model);
    this.stores.run.startPlayback();
  }

  /** Restarts with the paper's settings for the current model or, if it has none, for NPIVGAE. */
  applyPaperSettings(): void {
    const { dataset, lifecycle, run, settings } = this.stores;
    run.enqueueTask(async () => {
      const task = settings.values.view === "labels" ? "classification" : "linkPrediction";
      const runSettings = await run.engine.resolveConfig({
        base: settings.pickRunSettings(settings.values),
        preset: { dataset: dataset.publishedName, task },
        overrides: {},
      });
      await lifecycle.restartRun({ ...settings.values, ...runSettings });
    });
  }

  /**
   * Returns the settings to reset on a change to `model`. Each model has its own default `prior`,
   * and `latent` is a block count for "blocks" but a dimension for the other models.
   */
  private getModelDependentDefaults(model: string): FieldValues {
    const involvesBlocks = [model, this.stores.settings.values.model].includes("blocks");
    return { prior: "auto", ...(involvesBlocks && { latent: "auto" }) };
  }

  private async applyPendingEdits(): Promise<void> {
    const { errors, lifecycle, run, settings } = this.stores;
    const edits = Object.entries<string>(this.pendingEdits);
    this.pendingEdits = {};
    if (edits.length === 0) return;
    const values = { ...settings.values };
    try {
      for (const [name, text] of edits) {
        values[name] = await validateValue(run.engine, settings.requireFields(), name, text);
      }
      errors.dismissError();
      const names = edits.map(([name]) => name);
      const applyFieldValues = (): Promise<void> => this.applyFieldValues(names, values);
      await lifecycle.updateComparisonWithUndo(applyFieldValues, names.join());
    } catch (error) {
      settings.revertControls();
      throw error;
    }
  }

  private async applyFieldValues(editedNames: string[], values: FieldValues): Promise<void> {
    const { lifecycle, loader, run, settings } = this.stores;
    const cause = editedNames.join();
    const changesGraph = settings.listGraphFields().some(({ name }) => editedNames.includes(name));
    if (changesGraph) return loader.openBuiltInGraph(values, { cause });

    const runSettings = settings.pickRunSettings(values);
    const editedRunNames = editedNames.filter((name) => Object.hasOwn(runSettings, name));
    if (editedRunNames.length === 0) return settings.commitValues(values);

    const changesTraining = editedRunNames.some((name) => name !== "steps");
    const { finished: wasFinished, step: previousStep } = run;
    // In the Compare tab, `steps` is edited for the comparison, and must not discard this run.
    const policy = !changesTraining && values.view === "compare" ? "ifIncompatible" : "interactive";
    await lifecycle.updateRun(values, () => run.updateSettings(runSettings, policy), cause);
    if (changesTraining) run.recordChangeStep();
    const isShortened = Number(values.steps) < previousStep;
    if ((wasFinished || isShortened) && !run.finished) run.playing = true;
  }
}
