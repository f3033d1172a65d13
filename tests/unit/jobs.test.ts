import { describe, expect, test, vi } from "vitest";
import { ExperimentStore } from "../../www/stores/experiments.svelte";
import { JobRunner, runJobInTimeSlices } from "../../www/stores/job-runner.svelte";
import { SweepStore } from "../../www/stores/sweep.svelte";
import { JobSlot } from "../../www/worker/job";
import { withEngine } from "../../www/worker/pool";
import type { GraphSource, SweepSnapshot, TrialConfig } from "../../www/worker/types";
import { openApp, setValue, waitUntilIdle } from "./support/app.svelte";
import { FakeWorker } from "./support/fake-worker";

const SOURCE: GraphSource = { kind: "planted", values: {} };

describe("JobRunner", () => {
  test("publishes the progress of each slice, and returns the result", async () => {
    const runner = new JobRunner(vi.fn());
    const progresses: number[] = [];
    let result: string | undefined;
    await runner.runJob(async ({ signal, setProgress }) => {
      const advanceJob = async () => {
        progresses.push(runner.progress);
        return { progress: runner.progress + 0.5, result: "result" };
      };
      result = await runJobInTimeSlices(advanceJob, signal, setProgress);
    });
    expect(progresses).toEqual([0, 0.5]);
    expect(result).toBe("result");
    expect(runner.isRunning).toBe(false);
  });

  test("terminates the worker of a job that it replaces, without reporting an error", async () => {
    const onError = vi.fn();
    const runner = new JobRunner(onError);
    const runJob = () =>
      runner.runJob(({ signal }) =>
        withEngine(signal, async (engine) => void (await engine.loadCore())),
      );
    const firstJob = runJob();
    const secondJob = runJob();
    expect(FakeWorker.instances.map(({ isTerminated }) => isTerminated)).toEqual([true, false]);
    await firstJob;
    expect(runner.isRunning).toBe(true);
    await secondJob;
    expect(FakeWorker.listActiveWorkers()).toEqual([]);
    expect(onError).not.toHaveBeenCalled();
  });
});

test("JobSlot frees a replaced job, and finishes a complete one", () => {
  const createJob = () => {
    let stepCount = 0;
    return {
      step: () => ++stepCount < 2,
      progress: () => stepCount / 2,
      finish: () => "result",
      free: vi.fn(),
    };
  };
  const slot = new JobSlot<string>();
  const replacedJob = createJob();
  slot.startJob(() => replacedJob);
  slot.startJob(createJob);
  expect(replacedJob.free).toHaveBeenCalledOnce();
  expect(slot.advanceJob(0)).toEqual({ progress: 0.5 });
  expect(slot.advanceJob(0)).toEqual({ progress: 1, result: "result" });
  expect(() => slot.advanceJob(0)).toThrow("no started job");
});

describe("a sweep", () => {
  const input = { source: SOURCE, settings: { seed: "0" } };
  const partialSnapshot = { points: [{ beta: 2, isStored: true }], progress: 0.25 };
  const restoreSweep = (coreVersion: string): SweepStore => {
    const sweep = new SweepStore(vi.fn());
    const snapshot = partialSnapshot as unknown as SweepSnapshot;
    sweep.restoreState(
      { settings: input.settings, snapshot, isRunning: true, coreVersion },
      SOURCE,
    );
    return sweep;
  };

  test("resumes with the stored points, and merges those of every shard", async () => {
    const sweep = restoreSweep("current");
    await expect.poll(() => sweep.isRunning).toBe(false);
    const expectedPoints = [...partialSnapshot.points, { beta: 0 }, { beta: 1 }, { beta: 3 }];
    expect(sweep.snapshot?.points).toEqual(expectedPoints);
    expect(FakeWorker.listActiveWorkers()).toEqual([]);
  });

  test("of an earlier release is not resumed", () => {
    expect(restoreSweep("earlier")).toMatchObject({ isRunning: false, isOutdated: true });
  });

  test("reports one worker's crash once, and terminates the others", async () => {
    const onError = vi.fn();
    const sweep = new SweepStore(onError).startSweep(input);
    FakeWorker.listActiveWorkers()[0]?.simulateCrash();
    await sweep;
    expect(onError).toHaveBeenCalledOnce();
    expect(FakeWorker.listActiveWorkers()).toEqual([]);
  });
});

test("a stopped experiment retains and stores its completed trials", async () => {
  const experiments = new ExperimentStore(vi.fn());
  const configs = [{ set: "cora" }, { set: "citeseer" }] as TrialConfig[];
  await experiments.startExperiment("table1", configs, async (datasetName) => {
    if (datasetName === "citeseer") experiments.stopExperiment();
    return SOURCE;
  });
  expect(experiments.activeTrial).toBeUndefined();
  const results = new ExperimentStore(vi.fn()).getResults(undefined, "current");
  expect(results.map((result) => result.case.set)).toEqual(["cora"]);
});

test("a classification is replaced only when the run or the classifier changes", async () => {
  const app = await openApp();
  const { classification } = app;
  classification.startClassifier();
  await expect.poll(() => classification.result).toEqual({ settings: { classifier: "linear" } });
  await setValue(app, "view", "labels");
  expect(app.classification).toBe(classification);
  await setValue(app, "classifier", "propagation");
  expect(app.classification.result).toBeUndefined();
});

test("a restart cancels the refit of the previous run", async () => {
  const app = await openApp();
  const stalePredictions = app.predictions;
  stalePredictions.startRefit();
  await setValue(app, "beta", "2");
  app.predictions.startRefit();
  await expect.poll(() => app.predictions.isReady).toBe(true);
  await waitUntilIdle(app.run);
  expect(stalePredictions.isReady).toBe(false);
  expect(app.errors.message).toBeUndefined();
});
