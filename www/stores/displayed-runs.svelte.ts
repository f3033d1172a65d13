// The runs that the open screen displays. Save… exports exactly these, and figures name them.

import type { EngineClient } from "../worker/pool";
import type { AvailableExports } from "../worker/types";
import type { ComparisonController, ComparisonState } from "./comparison.svelte";
import type { RunController } from "./run.svelte";
import type { TrainingLoop } from "./training-loop.svelte";

export interface DisplayedRun {
  /** Names the run and the displayed step. */
  description: string;
  listExports: () => Promise<AvailableExports>;
  exportFile: (fileName: string) => Promise<Blob>;
  saveWorkspace: () => Promise<Blob>;
}

export interface DisplayedRuns {
  /** Pauses the runs at the step that they export. Returns a function that resumes them. */
  pauseRuns: () => () => void;
  runs: DisplayedRun[];
  /** Describes a figure that shows all of the runs. */
  description: string;
}

type DisplayedRunsGetter = () => DisplayedRuns | undefined;

let registeredGetter = $state.raw<DisplayedRunsGetter>();

/** Undefined on a screen that displays no run. */
export const getDisplayedRuns = (): DisplayedRuns | undefined => registeredGetter?.();

/** Call during a component's initialization. The registration ends when it is destroyed. */
export function registerDisplayedRuns(getter: DisplayedRunsGetter): void {
  $effect(() => {
    registeredGetter = getter;
    return () => {
      if (registeredGetter === getter) registeredGetter = undefined;
    };
  });
}

function pauseLoop(loop: TrainingLoop): () => void {
  const wasPlaying = loop.playing;
  loop.playing = false;
  return () => {
    if (wasPlaying) loop.enqueueTask(async () => void (loop.playing = !loop.finished));
  };
}

export function createSingleRunDisplay(run: RunController): DisplayedRuns | undefined {
  if (!run.snapshot) return undefined;
  const { description } = run.snapshot;
  const displayedRun: DisplayedRun = {
    description,
    listExports: () => run.queryEngine((engine) => engine.listExports()),
    exportFile: (fileName) => run.queryEngine((engine) => engine.exportFile(fileName)),
    saveWorkspace: () => run.queryEngine((engine) => engine.saveWorkspace(true)),
  };
  return { pauseRuns: () => pauseLoop(run), runs: [displayedRun], description };
}

export function createComparisonDisplay(
  comparison: ComparisonController,
  state: ComparisonState | undefined,
): DisplayedRuns | undefined {
  if (!state) return undefined;
  const queryEngine = <T>(request: (engine: EngineClient) => Promise<T>): Promise<T> =>
    new Promise((resolve, reject) =>
      comparison.enqueueRequest((engine) => request(engine).then(resolve, reject)),
    );
  const frame = comparison.replayFrame ?? state.snapshot.frame;
  const suffix = `seed ${state.runSettings[0]?.seed}, step ${frame.step}`;
  const runs = state.snapshot.reports.map(({ model, prior, ignored }, index): DisplayedRun => {
    const beta = ignored.includes("beta") ? "" : `, β = ${frame.runs[index]?.beta}`;
    return {
      description: `Run ${index + 1}: ${model.label}, prior ${prior.label}${beta}, ${suffix}`,
      listExports: () => queryEngine((engine) => engine.listComparedRunExports(index)),
      exportFile: (fileName) => queryEngine((engine) => engine.exportComparedRun(index, fileName)),
      saveWorkspace: () => queryEngine((engine) => engine.saveComparedRun(index)),
    };
  });
  const pauseRuns = (): (() => void) => {
    const resumeLoop = pauseLoop(comparison);
    // Only the live step's weights exist, so the views must leave any recorded frame.
    if (comparison.replayFrame) comparison.seekToStep(state.snapshot.frame.step);
    return resumeLoop;
  };
  return { pauseRuns, runs, description: `Compared runs, ${suffix}` };
}
