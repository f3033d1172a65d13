// Validates a setting from a control or the URL. The core checks its own fields.

import type { EngineClient } from "../worker/pool";
import { getChoices, type PageFields } from "./page-fields";
import {
  formatRunOverrides,
  MAX_COMPARED_RUNS,
  MIN_COMPARED_RUNS,
  parseRunOverrides,
} from "./run-overrides";

type Validator = Pick<EngineClient, "validateSetting">;

/** The values of `hide`, besides the name of any run setting. */
const HIDEABLE_REGIONS = [
  "header",
  "transport",
  "settings",
  "graph",
  "lanes",
  "charts",
  "chapters",
  "text",
];

/** Compared runs share their edge split and step count, so they cannot override these settings. */
const SHARED_SETTING_NAMES = ["seed", "holdout", "steps"];

/** Returns the canonical spelling of `text`, or throws an error that names the field and value. */
export async function validateValue(
  engine: Validator,
  fields: PageFields,
  name: string,
  text: string,
): Promise<string> {
  const runSettingNames = fields.run.map((field) => field.name);
  if (name === "lanes") return validateRunOverrides(engine, runSettingNames, text);
  if (name === "data") return validateDataUrl(text);
  if (name === "hide") {
    const allowedNames = [...HIDEABLE_REGIONS, ...runSettingNames];
    const items = text.split(",").filter((item) => item.trim());
    return items.map((item) => validateChoice(name, allowedNames, item)).join(",");
  }
  const pageField = Object.values(fields.page).find((field) => field.name === name);
  if (!pageField) return engine.validateSetting(name, text);
  const choiceNames = getChoices(pageField).map((choice) => choice.name);
  return validateChoice(name, choiceNames, text);
}

function validateDataUrl(text: string): string {
  const isHttp =
    URL.canParse(text, location.href) && /^https?:$/.test(new URL(text, location.href).protocol);
  if (isHttp) return text;
  throw new Error(`data must be the address of a folder on the web, not "${text}"`);
}

function validateChoice(subject: string, allowedNames: string[], text: string): string {
  const name = text.trim().toLowerCase();
  if (allowedNames.includes(name)) return name;
  throw new Error(`${subject} must be one of ${allowedNames.join(", ")}, not "${text}"`);
}

async function validateRunOverrides(
  engine: Validator,
  runSettingNames: string[],
  text: string,
): Promise<string> {
  const runOverrides = parseRunOverrides(text);
  if (runOverrides.length < MIN_COMPARED_RUNS || runOverrides.length > MAX_COMPARED_RUNS) {
    throw new Error(
      `lanes must list ${MIN_COMPARED_RUNS} to ${MAX_COMPARED_RUNS} runs, not "${text}"`,
    );
  }
  const allowedNames = runSettingNames.filter((name) => !SHARED_SETTING_NAMES.includes(name));
  const validateEntry = async ([key, value]: [string, string]): Promise<[string, string]> => {
    const name = validateChoice("a lane's setting", allowedNames, key);
    return [name, await engine.validateSetting(name, value)];
  };
  const validated = runOverrides.map(async (overrides) =>
    Object.fromEntries(await Promise.all(Object.entries(overrides).map(validateEntry))),
  );
  return formatRunOverrides(await Promise.all(validated));
}
