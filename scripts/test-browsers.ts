// Runs tests/browsers in Firefox and WebKit. Arguments are passed to Node's test runner.

import which from "which";
import { exitWithError, runCommand } from "./shell.ts";

const REQUIRED_PROGRAMS = ["geckodriver", "WebKitWebDriver", "xvfb-run"];

const missing = REQUIRED_PROGRAMS.filter((name) => !which.sync(name, { nothrow: true }));
if (missing.length > 0) exitWithError(`Not on PATH: ${missing.join(", ")}. See docs/install.md.`);

// WebKitGTK has no headless mode.
const display = ["--auto-servernum", "--server-args=-screen 0 1440x900x24"];
const tests = ["--test", ...process.argv.slice(2), "tests/browsers/browsers.test.js"];
runCommand("xvfb-run", [...display, process.execPath, ...tests]);
