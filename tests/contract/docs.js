// Reads names and values from the tables in docs/.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { projectRoot } from "../../scripts/shell";

export const readDoc = (fileName) => readFileSync(join(projectRoot, "docs", fileName), "utf8");

/** The rows of the one table whose header starts with `header`, as arrays of Markdown cells. */
export function readDocTable(fileName, ...header) {
  const tables = marked
    .lexer(readDoc(fileName))
    .filter(
      (token) =>
        token.type === "table" && header.every((text, index) => token.header[index]?.text === text),
    );
  if (tables.length !== 1) {
    throw new Error(
      `docs/${fileName} has ${tables.length} tables headed "${header.join(" | ")}", expected 1`,
    );
  }
  return tables[0].rows.map((row) => row.map((cell) => cell.text));
}

export const listCodeSpans = (markdown) =>
  [...markdown.matchAll(/`([^`]+)`/g)].map(([, text]) => text);

const SETTING_ROWS = readDocTable("usage.md", "Name", "Default");

/** The documented default of each run setting, as text. */
export const SETTING_DEFAULTS = Object.fromEntries(
  SETTING_ROWS.flatMap(([names, value]) =>
    listCodeSpans(names).map((name) => [name, value.replaceAll("`", "").replace("−", "-")]),
  ),
);

export const MODELS = listCodeSpans(SETTING_ROWS.find(([name]) => name === "`model`")[2]);
