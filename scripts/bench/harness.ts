// The context of every benchmark, and the functions that drive the page and the command line.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "@playwright/test";
import { exitWithError, projectRoot, readCommandOutput } from "../shell.ts";

export interface BenchmarkContext {
  browser: Browser;
  siteUrl: string;
  /** A directory that is deleted after the last benchmark. */
  temporaryDirectory: string;
}

/** Measurements by row name and column name. */
export type BenchmarkTable = Record<string, Record<string, number>>;
export type BenchmarkSettings = Record<string, string | number>;
type NumericJsonOutput = Partial<Record<string, number>>;

export interface TrainingTimes {
  /** The time from the file selection to the first frame that shows a step. */
  startupSeconds: number;
  /** The mean step time from the first frame that shows a step to the last step. */
  stepMilliseconds: number;
}

export const SHARED_DIRECTORY = join(projectRoot, "..", "shared");
const EXECUTABLE = "target/release/npivgae";

export function listPlanetoidPaths(dataset: string): string[] {
  const directory = join(SHARED_DIRECTORY, "planetoid");
  const names = readdirSync(directory).filter((name) => name.startsWith(`ind.${dataset}.`));
  return names.map((name) => join(directory, name));
}

export async function measureSeconds(task: () => unknown): Promise<number> {
  const startTime = performance.now();
  await task();
  return (performance.now() - startTime) / 1000;
}

/** Runs `command`, and parses its stdout as JSON. Exits the process if it fails. */
export function readJsonOutput(command: string, args: string[]): NumericJsonOutput {
  const text =
    readCommandOutput(command, args) ?? exitWithError(`Failed: ${command} ${args.join(" ")}`);
  return JSON.parse(text) as NumericJsonOutput;
}

/** Runs a subcommand of the release binary with `settings` as flags, and returns its JSON. */
export function runNativeCommand(
  subcommand: string,
  paths: string[],
  settings: BenchmarkSettings,
): NumericJsonOutput {
  const flags = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
  return readJsonOutput(EXECUTABLE, [subcommand, ...paths, "--json", ...flags]);
}

export const pickFiles = (page: Page, paths: string[]): Promise<void> =>
  page.locator("input[type=file][multiple]").setInputFiles(paths);

/** Waits for `selector` by polling in the page: Playwright's retries are up to 500 ms apart. */
export async function waitForSelector(page: Page, selector: string): Promise<void> {
  await page.waitForFunction((selector) => document.querySelector(selector), selector, {
    polling: 20,
  });
}

export async function resetRun(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Reset", exact: true }).click();
  await page.getByTestId("step").getByText("0", { exact: true }).waitFor();
}

/** Opens the site with `settings`, paused at step 0. */
export async function openIdlePage(
  { browser, siteUrl }: BenchmarkContext,
  settings: BenchmarkSettings,
): Promise<Page> {
  const page = await browser.newPage({
    viewport: { width: 1366, height: 768 },
    serviceWorkers: "block",
  });
  page.setDefaultTimeout(900_000);
  const entries = Object.entries({ pace: "full", ...settings });
  await page.goto(`${siteUrl}#${entries.map((entry) => entry.join("=")).join("&")}`);
  await resetRun(page);
  return page;
}

/** Loads `paths` in an idle page, and waits until the step counter shows `stepCount`. */
export async function measurePageTraining(
  page: Page,
  paths: string[],
  stepCount: number,
): Promise<TrainingTimes> {
  // The promise is wrapped in an object, so that `evaluateHandle` does not await it.
  const handle = await page.getByTestId("step").evaluateHandle(
    (counter, stepCount) => ({
      times: new Promise<TrainingTimes>((resolve) => {
        let selectionTime = 0;
        let firstFrame: { step: number; time: number } | undefined;
        addEventListener("change", () => (selectionTime = performance.now()), { capture: true });
        new MutationObserver(() => {
          const step = Number(counter.textContent);
          const time = performance.now();
          firstFrame ??= { step, time };
          if (step !== stepCount) return;
          resolve({
            startupSeconds: (firstFrame.time - selectionTime) / 1000,
            stepMilliseconds: (time - firstFrame.time) / (step - firstFrame.step),
          });
        }).observe(counter, { subtree: true, characterData: true, childList: true });
      }),
    }),
    stepCount,
  );
  await pickFiles(page, paths);
  return handle.evaluate(({ times }) => times);
}

/**
 * The resident (`VmRSS`) or peak (`VmHWM`) memory of the largest renderer process, which includes
 * the tab's workers. Linux only.
 */
export async function readTabMemoryMebibytes(
  browser: Browser,
  field: "VmRSS" | "VmHWM",
): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const readProcessMemoryKibibytes = ({ id }: { id: number }): number =>
    Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
  return (
    Math.max(
      ...processInfo.filter(({ type }) => type === "renderer").map(readProcessMemoryKibibytes),
    ) / 1024
  );
}
