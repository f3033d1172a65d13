// A worker that runs in the test's thread. Its "training" records each step's `beta`, so a test can
// assert which settings applied at each step.

import { range } from "d3-array";
import type { JobStatus } from "../../../www/worker/job";
import type {
  FieldValues,
  GraphSource,
  RestartPolicy,
  StepChoice,
} from "../../../www/worker/types";

const MAX_STEPS_PER_FRAME = 4;
const JOB_SLICE_COUNT = 4;

const createField = (name: string, defaultValue: string, choices: string[] = []) => ({
  name,
  default: defaultValue,
  accepts: { kind: "choice", choices: choices.map((choice) => ({ name: choice, label: choice })) },
});

const FIELD_TABLES = {
  run: [
    createField("model", "vgae", ["vgae", "gae", "blocks"]),
    createField("prior", "auto", ["auto", "normal", "flat", "jeffreys"]),
    createField("beta", "1"),
    createField("steps", "20"),
    createField("seed", "0"),
  ],
  planted: [createField("graph", "communities", ["communities"]), createField("nodes", "100")],
  classification: [createField("classifier", "linear", ["linear", "propagation"])],
  datasets: [],
  experiments: [{ name: "table1" }],
  data_url: "data/",
};

function validateSetting(name: string, text: string): string {
  const { run, planted, classification } = FIELD_TABLES;
  const field = [...run, ...planted, ...classification].find((other) => other.name === name);
  if (!field) throw new Error(`unknown setting "${name}"`);
  if (field.accepts.choices.some((choice) => choice.name === text)) return text;
  if (Number.isNaN(Number(text))) throw new Error(`invalid ${name}: "${text}"`);
  return String(Number(text));
}

class FakeRun {
  /** The value of `beta` at each step. */
  betas: string[] = [];
  stepChoice: StepChoice | undefined;
  private sentCount = 0;

  constructor(private settings: FieldValues) {}

  get isFinished(): boolean {
    return this.betas.length >= Number(this.settings.steps);
  }

  /** A simplified form of the core's restart policies. */
  updateSettings(settings: FieldValues, policy: RestartPolicy, isComparison = false): this {
    const isChanged = (name: string): boolean => settings[name] !== this.settings[name];
    const restartsInteractively = isComparison
      ? isChanged("prior")
      : this.isFinished && isChanged("beta");
    const restarts =
      policy === "always" ||
      isChanged("model") ||
      (policy === "interactive" && restartsInteractively);
    if (restarts) this.resetRun();
    this.settings = settings;
    return this;
  }

  resetRun(): this {
    this.betas = [];
    this.sentCount = 0;
    return this;
  }

  advanceSteps(maxStepCount: number): this {
    this.stepChoice = undefined;
    const stepCount = Math.min(maxStepCount, MAX_STEPS_PER_FRAME);
    for (let index = 0; index < stepCount && !this.isFinished; index++) {
      this.betas.push(this.settings.beta ?? "");
    }
    return this;
  }

  /** Serves as both a run's and a comparison's snapshot. */
  takeSnapshot() {
    const { isFinished: finished, betas } = this;
    const newRecords = betas.slice(this.sentCount);
    this.sentCount = betas.length;
    return {
      report: { finished, current: { step: betas.length }, changes: [] },
      stepChoice: this.stepChoice ?? (finished ? "picked" : "last"),
      frame: { step: betas.length, runs: [] },
      finished,
      newRecords,
    };
  }
}

const createGraphView = (source: GraphSource) => ({
  summary: { nodes: source.kind === "planted" ? Number(source.values.nodes) : 2 },
});

function createEngineMethods() {
  let run = new FakeRun({});
  let sliceCount = 0;
  let jobResult: unknown;
  const startJob = (result?: unknown): void => {
    sliceCount = 0;
    jobResult = result;
  };
  const advanceJob = (): JobStatus<unknown> => {
    const progress = ++sliceCount / JOB_SLICE_COUNT;
    return { progress, result: progress === 1 ? jobResult : undefined };
  };
  return {
    setMemoryBudget: () => undefined,
    loadCore: () => FIELD_TABLES,
    identifyDataset: () => undefined,
    validateSetting,

    async openRun(source: GraphSource, settings: FieldValues, workspaceFile?: Blob) {
      run = new FakeRun(settings);
      if (workspaceFile) run.betas = JSON.parse(await workspaceFile.text()) as string[];
      return [createGraphView(source), run.takeSnapshot()];
    },
    updateRunSettings: (settings: FieldValues, policy: RestartPolicy) =>
      run.updateSettings(settings, policy).takeSnapshot(),
    resetRun: () => run.resetRun().takeSnapshot(),
    advanceRun: (maxStepCount: number) => run.advanceSteps(maxStepCount).takeSnapshot(),
    saveWorkspace: () => new Blob([JSON.stringify(run.betas)]),
    selectStep(choice: StepChoice) {
      run.stepChoice = choice;
      return run.takeSnapshot();
    },

    openComparison(source: GraphSource, [settings = {}]: FieldValues[]) {
      run = new FakeRun(settings);
      return [createGraphView(source), run.takeSnapshot()];
    },
    updateComparison: ([settings = {}]: FieldValues[], policy: RestartPolicy) =>
      run.updateSettings(settings, policy, true).takeSnapshot(),
    advanceComparison: (_runCount: number, maxStepCount: number) =>
      run.advanceSteps(maxStepCount).takeSnapshot(),
    getFrame: (step: number) => ({ step, runs: [] }),

    startClassifier: (settings: FieldValues) => startJob({ settings }),
    advanceClassifier: advanceJob,
    startRefit: () => startJob(),
    advanceRefit: advanceJob,
    startTrial: (config: unknown) => startJob({ case: config }),
    advanceTrial: advanceJob,
    /** The grid has β = 0 to 3. */
    startSweep(...args: [GraphSource, FieldValues, unknown, number, number, { beta: number }[]]) {
      const [, , , shardIndex, shardCount, completedPoints] = args;
      const betas = range(shardIndex, 4, shardCount).filter(
        (beta) => !completedPoints.some((point) => point.beta === beta),
      );
      startJob({ points: betas.map((beta) => ({ beta })), progress: 1 });
    },
    advanceSweep: advanceJob,
    mergeSweepShards: (shards: { points: object[] }[], resumed?: { points: object[] }) => ({
      points: [resumed, ...shards].flatMap((snapshot) => snapshot?.points ?? []),
    }),

    async importGraph([file]: File[]) {
      if ((await file?.text()) === "") throw new Error("the file is empty");
      return { graph: new Blob(["graph"]), summary: { nodes: 2 }, previews: [] };
    },
    getPreviews: (files: File[]) => files.map(({ name }) => ({ table: name })),
  };
}

export class FakeWorker extends EventTarget {
  static instances: FakeWorker[] = [];

  isTerminated = false;
  /** Each method replies in a later event-loop task, as a worker does. */
  readonly api = Object.fromEntries(
    Object.entries(createEngineMethods()).map(([name, method]) => [
      name,
      async (...args: unknown[]): Promise<unknown> => {
        await new Promise((resolve) => setTimeout(resolve));
        return Reflect.apply(method, undefined, args);
      },
    ]),
  );

  constructor() {
    super();
    FakeWorker.instances.push(this);
  }

  static listActiveWorkers(): FakeWorker[] {
    return FakeWorker.instances.filter(({ isTerminated }) => !isTerminated);
  }

  terminate(): void {
    this.isTerminated = true;
  }

  simulateCrash(): void {
    this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" }));
  }
}
