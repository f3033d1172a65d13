// Finds or installs the Chromium that tests and benchmarks drive.

import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import which from "which";
import { tryCommand, exitWithError } from "./shell.ts";

function findChromium(): string | undefined {
  const pathMatches = ["chromium", "chromium-browser", "google-chrome"].map((name) =>
    which.sync(name, { nothrow: true }),
  );
  const candidates = [process.env.CHROMIUM, ...pathMatches, chromium.executablePath()];
  return candidates.find((path) => path && existsSync(path)) ?? undefined;
}

function installChromium(): void {
  const isRoot = process.getuid?.() === 0;
  if (
    isRoot &&
    tryCommand("apt-get", ["update"]) &&
    tryCommand("apt-get", ["install", "-y", "chromium"])
  ) {
    return;
  }
  tryCommand(process.execPath, ["node_modules/@playwright/test/cli.js", "install", "chromium"]);
}

export function getChromiumPath(): string {
  if (!findChromium()) installChromium();
  return findChromium() ?? exitWithError("Install Chromium, or set CHROMIUM to its path.");
}
