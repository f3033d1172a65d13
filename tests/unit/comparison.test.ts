import { expect, test } from "vitest";
import { ComparisonController } from "../../www/stores/comparison.svelte";
import type { FieldValues, GraphSource } from "../../www/worker/types";
import { runTrainingSteps, waitUntilIdle } from "./support/app.svelte";
import { FakeWorker } from "./support/fake-worker";

const SOURCE: GraphSource = { kind: "planted", values: { nodes: "100" } };

async function requestRuns(comparison: ComparisonController, overrides: FieldValues = {}) {
  const settings = { model: "vgae", prior: "normal", beta: "1", steps: "4", ...overrides };
  comparison.requestRuns({ source: SOURCE, runSettings: [settings, settings] });
  await waitUntilIdle(comparison);
}

function createComparison(errors: unknown[] = []): ComparisonController {
  const comparison = new ComparisonController((error) => errors.push(error));
  comparison.setSpeedMode("full");
  return comparison;
}

test("a change extends finished runs, but a new prior restarts them", async () => {
  const comparison = createComparison();
  await requestRuns(comparison);
  await requestRuns(comparison, { beta: "2" });
  expect(comparison.state?.records.join("")).toBe("11112222");
  expect(comparison.changeSteps).toEqual([4]);
  await requestRuns(comparison, { beta: "2", prior: "flat" });
  expect(comparison.state?.records.join("")).toBe("2222");
});

test("Step and Play move through the recorded frames without training", async () => {
  const comparison = createComparison();
  await requestRuns(comparison);
  const records = comparison.state?.records;
  comparison.seekToStep(1);
  await waitUntilIdle(comparison);
  await runTrainingSteps(comparison, 1);
  expect(comparison.replayFrame?.step).toBe(2);
  comparison.startPlayback();
  await expect.poll(() => comparison.replayFrame).toBeUndefined();
  expect(comparison.playing).toBe(false);
  expect(comparison.state?.records).toBe(records);
});

test("stored runs are trained again with their changes and the slider's position", async () => {
  const original = createComparison();
  await requestRuns(original);
  await requestRuns(original, { beta: "2" });
  original.seekToStep(5);
  await waitUntilIdle(original);
  const stored = original.serializeState(SOURCE) ?? expect.unreachable();

  const restored = createComparison();
  restored.restoreState(stored, SOURCE);
  expect(restored.serializeState(SOURCE)).toBe(stored);
  await requestRuns(restored, { beta: "2" });
  expect(restored.state?.records.join("")).toBe("11112222");
  expect(restored.serializeState(SOURCE)).toEqual(stored);
});

test("Reset aborts a restore", async () => {
  const original = createComparison();
  await requestRuns(original, { steps: "40" });
  const restored = createComparison();
  restored.restoreState(original.serializeState(SOURCE) ?? expect.unreachable(), SOURCE);
  const steps: number[] = [];
  restored.wrapReset = (reset) => (steps.push(restored.step), reset());
  const request = requestRuns(restored, { steps: "40" });
  restored.requestReset();
  await request;
  expect(steps).toEqual([0]);
  expect(restored.serializeState(SOURCE)).toBeUndefined();
});

test("after a crash, the runs are paused at step 0 in a new worker", async () => {
  const errors: unknown[] = [];
  const comparison = createComparison(errors);
  await requestRuns(comparison);
  FakeWorker.listActiveWorkers()[0]?.simulateCrash();
  await runTrainingSteps(comparison, 1);
  expect(errors).toHaveLength(1);
  expect(comparison).toMatchObject({ step: 0, playing: false });
  expect(FakeWorker.listActiveWorkers()).toHaveLength(1);
});
