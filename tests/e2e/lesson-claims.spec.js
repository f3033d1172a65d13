// Every claim that a chapter makes about its runs, on that chapter's own settings.

import { expect, test } from "@playwright/test";
import { chapters, runChapter } from "./headless-lesson";

const SEEDS = [0, 1, 2, 3, 4];

/** Replaces each placeholder name in `expression`, such as `a.auc`, by its number in `values`. */
function substitutePlaceholders(expression, values) {
  return expression.replace(/(?<![\w.])(?!Math\.)[a-z][\w.]*/gi, (name) => {
    expect(values[name], `the placeholder ${name}`).toEqual(expect.any(Number));
    return `(${values[name]})`;
  });
}

for (const chapter of chapters.filter(({ claims }) => claims.length > 0)) {
  test(`the claims of "${chapter.title}" hold on ${SEEDS.length} seeds`, async () => {
    test.slow();
    const runsByChanges = {};
    for (const { says, after, holds: expression } of chapter.claims) {
      const runs = (runsByChanges[JSON.stringify(after)] ??= await Promise.all(
        SEEDS.map((seed) => runChapter(chapter, seed, after)),
      ));
      for (const values of runs) {
        const condition = substitutePlaceholders(expression, values);
        expect.soft(new Function(`return ${condition}`)(), `${says}: ${condition}`).toBe(true);
      }
    }
  });
}
