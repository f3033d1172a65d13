// The page has the documented URL keys and test ids, and the npm API the documented names.

import { readFileSync } from "node:fs";
import { expect, test } from "../e2e/support";
import { listCodeSpans, readDoc, readDocTable, SETTING_DEFAULTS } from "./docs";
import { GRAPH_PATHS } from "./graph";

test("every documented URL key is parsed", async ({ app, page }) => {
  const pageKeys = readDocTable("usage.md", "Further keys").flatMap(([names]) =>
    listCodeSpans(names),
  );
  // An unknown key would not be reported as having an invalid value.
  const keys = [...Object.keys(SETTING_DEFAULTS), ...pageKeys];
  await app.openHash(keys.map((key) => `${key}=invalid-${key}`).join("&"));
  for (const key of keys) await expect(page.getByRole("alert")).toContainText(`"invalid-${key}"`);
});

test("every documented view opens its tab", async ({ app, page }) => {
  for (const [tab, view] of readDocTable("usage.md", "Tab", "`view`")) {
    await page.goto(`${app.url}#graph=karate&steps=1&view=${listCodeSpans(view)[0]}`);
    await expect(page.locator("header [aria-current=true]")).toHaveText(tab);
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});

test("every documented test id contains a number", async ({ app, page }) => {
  const [, sentence] = /`data-testid`([^.]+)hold/.exec(readDoc("usage.md"));
  await app.openHash("graph=karate&steps=2&pace=full");
  for (const testId of listCodeSpans(sentence))
    await expect(page.getByTestId(testId)).toHaveText(/^[\d.]+$/);
});

test("the API takes the documented settings and options, and returns the documented keys", async () => {
  const { train } = await import("npivgae");
  const progressReports = [];
  const options = {
    onProgress: (progress) => progressReports.push(progress),
    signal: new AbortController().signal,
    exports: ["embeddings.csv"],
    step: "last",
  };
  const optionNames = readDocTable("install.md", "Argument").flatMap(([name]) =>
    listCodeSpans(name),
  );
  expect(Object.keys(options)).toEqual(optionNames);
  const result = await train(
    readFileSync(GRAPH_PATHS[0], "utf8"),
    { ...SETTING_DEFAULTS, steps: 3 },
    options,
  );
  const [paragraph] = /The whole result[^.]+/.exec(readDoc("install.md"));
  expect(Object.keys(result).sort()).toEqual(listCodeSpans(paragraph).sort());
  expect(Object.values(result)).not.toContain(undefined);
  expect(Object.keys(result.exports)).toEqual(options.exports);
  expect(progressReports.at(-1)).toEqual({ step: 3, validation: result.validation });
});
