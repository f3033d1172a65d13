// Compiles a chapter's Markdown to HTML and settings. docs/teaching.md has the format.

import { rgb } from "d3-color";
import { Marked, type Token, type Tokens } from "marked";
import markedKatex from "marked-katex-extension";
import type { Plugin } from "vite";
import { parse } from "yaml";
import { z } from "zod";
import { THEME_COLORS } from "../www/charts/palette.ts";

const Settings = z.record(z.string(), z.coerce.string());

const Claim = z.strictObject({
  says: z.string(),
  /** Setting changes to apply after the result is shown. */
  after: Settings.default({}),
  /** A JavaScript expression over the placeholder values, which must be true for every seed. */
  holds: z.string(),
});

const FrontMatter = z.strictObject({
  title: z.string(),
  graph: Settings.default({}),
  /** Whether a graph that the user has loaded replaces `graph`. */
  yours: z.boolean().default(false),
  settings: Settings.default({}),
  lanes: z.array(Settings).max(4).default([]),
  /** If set, the runs start immediately, and answering the question applies these settings. */
  reveal: Settings.optional(),
  picture: z.enum(["embedding", "pi", "trace", "gaussian"]).default("embedding"),
  units: z.boolean().default(false),
  charts: z.array(z.enum(["auc", "reconstruction", "active", "logSigma", "rate"])).default([]),
  gallery: z.boolean().default(false),
  /** The number of seeds that each run's `meanAuc` averages over. */
  seeds: z.int().positive().optional(),
  controls: z.array(z.string()).default([]),
  claims: z.array(Claim).default([]),
});

/** All text fields are HTML. */
export interface Chapter extends z.infer<typeof FrontMatter> {
  opening: string;
  question: string;
  options: { text: string; right: boolean }[];
  result: string;
  exercise: string;
}

function createColorMacro(name: keyof typeof THEME_COLORS): string {
  // In a TeX macro, the # of a hex color would start a parameter.
  const lightAndDark = THEME_COLORS[name].map((color) => rgb(color).formatRgb());
  return `\\htmlStyle{color:light-dark(${lightAndDark.join()})}{#1}`;
}
const macros = {
  "\\rec": createColorMacro("reconstruction"),
  "\\normal": createColorMacro("normal"),
  "\\uniform": createColorMacro("flat"),
  "\\jeffreys": createColorMacro("jeffreys"),
};
const katex = { macros, nonStandard: true, throwOnError: true, trust: true, strict: false };

const markdown = new Marked(markedKatex(katex), {
  renderer: {
    link({ href, tokens }) {
      if (!href.startsWith("set:")) return false;
      const [edits, text] = [encodeURI(href.slice(4)), this.parser.parseInline(tokens)];
      return `<button data-set="${edits}">${text}</button>`;
    },
  },
});

const replacePlaceholders = (html: string): string =>
  html.replace(/\{\{([\w.]+)\}\}/g, '<output aria-live="off" data-figure="$1"></output>');
const renderHtml = (tokens: Token[]): string => replacePlaceholders(markdown.parser(tokens));

export function parseChapter(text: string): Chapter {
  const [, frontMatter = "", ...body] = text.split(/^---\s*$/m);
  const parsed = FrontMatter.safeParse(parse(frontMatter));
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));

  const sections: Token[][] = [[]];
  for (const token of markdown.lexer(body.join("---"))) {
    if (token.type === "heading" && token.depth === 2) sections.push([]);
    else sections.at(-1)?.push(token);
  }
  const [opening, question, result, exercise, extraSection] = sections;
  const list = question?.find((token): token is Tokens.List => token.type === "list");
  if (
    !opening ||
    !question ||
    !result ||
    !exercise ||
    extraSection ||
    !list?.items.some((item) => item.checked)
  ) {
    throw new Error(
      "A chapter is an opening, then ## Question with a ticked answer, ## Result and ## Try.",
    );
  }
  return {
    ...parsed.data,
    opening: renderHtml(opening),
    question: renderHtml(question.filter((token) => token !== list)),
    options: list.items.map(({ text, checked = false }) => ({
      text: replacePlaceholders(markdown.parseInline(text, { async: false })),
      right: checked,
    })),
    result: renderHtml(result),
    exercise: renderHtml(exercise),
  };
}

/** Compiles chapters at build time, so the site ships no Markdown or TeX parser. */
export const chapterPlugin: Plugin = {
  name: "chapters",
  transform(text, id) {
    return id.endsWith(".md") ? `export default ${JSON.stringify(parseChapter(text))};` : undefined;
  },
};
