// The command line accepts the documented flags, and prints the documented JSON keys.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { projectRoot } from "../../scripts/shell";
import { runCommandLine } from "../e2e/command-line";
import { listCodeSpans, readDoc, readDocTable, SETTING_DEFAULTS } from "./docs";
import { GRAPH_PATHS } from "./graph";

const JSON_KEY_ROWS = readDocTable("usage.md", "Command", "Among the keys that `--json` prints");
const SUBCOMMANDS = JSON_KEY_ROWS.map(([name]) => listCodeSpans(name)[0]);

const listFlags = (text) => text.match(/(?<![\w-])--[a-z][\w-]*/g) ?? [];
const listAcceptedFlags = (subcommand) =>
  runCommandLine(subcommand, "--help").match(/(?<=^ {2}(?:-\w,| {3}) )--[\w-]+/gm);

test("every flag in a documented npivgae command is accepted by its subcommand", () => {
  const docs = readdirSync(join(projectRoot, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map(readDoc)
    .join("\n");
  for (const subcommand of SUBCOMMANDS) {
    const examples = docs.match(new RegExp(`npivgae ${subcommand}[^\`\\n]*`, "g"));
    expect(listAcceptedFlags(subcommand)).toEqual(
      expect.arrayContaining(examples.flatMap(listFlags)),
    );
  }
});

test("every flag that the reference pages name is accepted", () => {
  const docs = ["usage.md", "saving.md", "formats.md", "links.md"].map(readDoc).join("\n");
  expect(SUBCOMMANDS.flatMap(listAcceptedFlags)).toEqual(expect.arrayContaining(listFlags(docs)));
});

test("every documented setting is a flag, and has its documented default", () => {
  const runTrainCommand = (...flags) => {
    const report = JSON.parse(
      runCommandLine("train", ...GRAPH_PATHS, "--json", "--pause-at=1", ...flags),
    );
    return Object.fromEntries(Object.keys(SETTING_DEFAULTS).map((name) => [name, report[name]]));
  };
  const settings = runTrainCommand(
    ...Object.entries(SETTING_DEFAULTS).map(([name, value]) => `--${name}=${value}`),
  );
  expect(Object.values(settings)).not.toContain(undefined);
  expect(runTrainCommand()).toEqual(settings);
});

const ARGUMENTS_BY_SUBCOMMAND = {
  inspect: GRAPH_PATHS,
  train: [...GRAPH_PATHS, "--steps=2"],
  predict: [...GRAPH_PATHS, "--steps=2", "--model=gae"],
  sweep: [...GRAPH_PATHS, "--steps=1", "--betas=1", "--seeds=2"],
  classify: [...GRAPH_PATHS, "--steps=2", "--labels=2"],
  reproduce: ["figure3", "--graph", GRAPH_PATHS[0]],
};

for (const [index, subcommand] of SUBCOMMANDS.entries()) {
  test(`${subcommand} --json prints the documented keys`, () => {
    const outputFlags = subcommand === "reproduce" ? ["--out", test.info().outputPath("out")] : [];
    const output = runCommandLine(
      subcommand,
      ...ARGUMENTS_BY_SUBCOMMAND[subcommand],
      ...outputFlags,
      "--json",
    );
    const expectedKeys = listCodeSpans(JSON_KEY_ROWS[index][1]).filter(
      (name) => !SUBCOMMANDS.includes(name),
    );
    expect(Object.keys(JSON.parse(output))).toEqual(expect.arrayContaining(expectedKeys));
  });
}
