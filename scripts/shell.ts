// Runs child processes in the project's root directory.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { dirname, join } from "node:path";

export const projectRoot = dirname(import.meta.dirname);

/** Runs a command with inherited stdio, and returns whether it exited with 0. */
export function tryCommand(command: string, args: string[]): boolean {
  return spawnSync(command, args, { cwd: projectRoot, stdio: "inherit" }).status === 0;
}

/** Runs a command with inherited stdio, and exits the process if it fails. */
export function runCommand(command: string, args: string[]): void {
  if (!tryCommand(command, args)) exitWithError(`Failed: ${command} ${args.join(" ")}`);
}

/**
 * Runs the executable `binaryName` of an installed npm package with this Node. The shims in
 * node_modules/.bin are .cmd files on Windows, which cannot be spawned without a shell.
 */
export function runPackageBinary(
  packageName: string,
  binaryName: string,
  args: string[],
): Promise<void> {
  const directory = join(projectRoot, "node_modules", packageName);
  const { bin } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8")) as {
    bin: string | Record<string, string>;
  };
  const script = typeof bin === "string" ? bin : bin[binaryName];
  if (!script) exitWithError(`The package ${packageName} has no executable "${binaryName}".`);
  return spawnCommand(process.execPath, [join(directory, script), ...args], {
    isLowPriority: false,
  });
}

/** Like `runCommand`, but asynchronous, and by default at low CPU priority. */
export async function spawnCommand(
  command: string,
  args: string[],
  { env = process.env, isLowPriority = true } = {},
): Promise<void> {
  const child = spawn(command, args, { cwd: projectRoot, env, stdio: "inherit" });
  if (isLowPriority && child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  process.on("exit", () => child.kill());
  const [status] = (await once(child, "exit")) as [number | null];
  if (status !== 0) exitWithError(`Failed: ${command} ${args.join(" ")}`);
}

/** The command's trimmed stdout, or `undefined` if the command is missing or fails. */
export function readCommandOutput(command: string, args: string[]): string | undefined {
  try {
    return execFileSync(command, args, {
      cwd: projectRoot,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  } catch {
    return undefined;
  }
}

export function exitWithError(message: string): never {
  console.error(message);
  process.exit(1);
}
