import { parseChapter } from "../../scripts/chapter";
import { chapters } from "./headless-lesson";
import { getEdgeCaseFixturePath, expect, test } from "./support";

const getRegion = (page, name) => page.getByRole("region", { name, exact: true });
const getPlaceholder = (container, name) => container.locator(`[data-figure="${name}"]`).first();

async function answerQuestion(page, optionIndex) {
  await getRegion(page, "Question").getByRole("button").nth(optionIndex).click();
  await expect(getRegion(page, "Result")).toBeVisible();
}

test("every chapter can be completed, with no request to any other site", async ({
  page,
  siteUrl,
}) => {
  const requests = [];
  const uncaughtErrors = [];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => uncaughtErrors.push(error.message));
  // Training is not rate-limited under reduced motion.
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(siteUrl);
  await page.getByRole("button", { name: "Lesson" }).click();
  for (const [index, chapter] of chapters.entries()) {
    await expect(page.getByRole("heading", { name: chapter.title })).toBeVisible();
    await expect(page).toHaveURL(new RegExp(`#view=lesson&chapter=${index + 1}$`));
    await expect(getRegion(page, "Result")).toHaveCount(0);
    await answerQuestion(page, 0);
    const expectedHeading = chapter.options[0].right ? "Yes" : "Not quite";
    await expect(getRegion(page, "Result").getByRole("heading")).toHaveText(expectedHeading);
    for (const text of await page.locator("[data-figure]").allTextContents()) {
      expect(text, chapter.title).toMatch(/\d/);
    }
    await expect(page.getByTestId("stage").locator("canvas, svg circle").first()).toBeVisible();
    await expect(page.getByRole("alert")).toHaveCount(0);
    if (index + 1 < chapters.length) await page.getByRole("button", { name: /^Next/ }).click();
  }
  expect(requests.filter((url) => !url.startsWith(siteUrl))).toEqual([]);
  expect(uncaughtErrors).toEqual([]);
});

test("nothing trains before the answer, and the result keeps its numbers after later changes", async ({
  page,
  siteUrl,
}) => {
  await page.goto(`${siteUrl}#view=lesson&chapter=5`);
  const activeUnitCounts = page.getByTestId("active");
  await expect(page.getByText("Not trained yet")).toBeVisible();
  await expect(activeUnitCounts).toHaveText(["0", "0", "0"]);
  await answerQuestion(page, 1);
  const resultText = await getPlaceholder(getRegion(page, "Result"), "b.active").textContent();
  await expect(activeUnitCounts.nth(1)).toHaveText(resultText);
  expect(Number(resultText)).toBeGreaterThan(5);

  await page.getByRole("button", { name: "Raise β to 1000" }).click();
  await expect(page.getByTestId("stage").getByText("β = 1000")).toHaveCount(3);
  await expect(page.getByTestId("step")).toHaveText("200");
  await expect(getPlaceholder(getRegion(page, "Try"), "b.active")).toHaveText("0");
  await expect(getPlaceholder(getRegion(page, "Result"), "b.active")).toHaveText(resultText);
});

test("a dragged sample moves the posterior, and a wide prior has little effect on it", async ({
  page,
  siteUrl,
}) => {
  await page.goto(`${siteUrl}#view=lesson&chapter=2`);
  await answerQuestion(page, 1);
  await expect(page.getByText("Posterior: 1.4")).toBeVisible();
  const [first, last] = [1, 3].map((number) =>
    page.getByRole("slider", { name: `Sample ${number}` }),
  );
  await last.dragTo(first);
  await expect(page.getByText("Posterior: 1.1")).toBeVisible();
  await page.getByLabel("Prior width").fill("2");
  await expect(page.getByText("Posterior: 2 ±")).toBeVisible();
});

test("a click traces another node", async ({ page, siteUrl }) => {
  await page.goto(`${siteUrl}#view=lesson&chapter=1`);
  await page.getByRole("button", { name: "Member 34" }).first().click();
  await expect(page.getByText("The links of Member 34")).toBeVisible();
});

test("a file dropped in any chapter opens the last, on that graph", async ({
  app,
  page,
  siteUrl,
}) => {
  await page.goto(`${siteUrl}#view=lesson&chapter=3`);
  await expect(getRegion(page, "Question")).toBeVisible();
  await app.dropFiles(getEdgeCaseFixturePath("both-directions-and-loops/edges.txt"));
  await expect(page.getByRole("heading", { name: "Your own graph" })).toBeVisible();
  await expect(getPlaceholder(page, "edges")).toHaveText("70");
  await answerQuestion(page, 0);
  await app.clickButton("Training");
  await app.expectText("edges", 70);
});

test("an error in a chapter's source is reported by name", () => {
  const body = "Text\n## Question\nWhy?\n- [x] So\n## Result\nSo\n## Try\nIt";
  const parseChapterSource = (frontMatter, text = body) =>
    parseChapter(`---\n${frontMatter}\n---\n${text}`);
  expect(parseChapterSource("title: T").options).toEqual([{ text: "So", right: true }]);
  expect(() => parseChapterSource("title: T\ncharts: [acu]")).toThrow(/charts/);
  expect(() => parseChapterSource("title: T", body.replace("[x]", "[ ]"))).toThrow(/ticked/);
  expect(() => parseChapterSource("title: T", `$\\nosuch$ ${body}`)).toThrow(/nosuch/);
});
