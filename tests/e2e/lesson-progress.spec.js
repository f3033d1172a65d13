import { pollStoredSection } from "./storage";
import { expect, test } from "./support";

// Training is not slowed under reduced motion.
test.use({ contextOptions: { reducedMotion: "reduce" } });

const getRegion = (page, name) => page.getByRole("region", { name, exact: true });
const getAnswerButton = (page, index) => getRegion(page, "Question").getByRole("button").nth(index);

test("the result states Member 1's scores, whichever member is followed", async ({
  page,
  siteUrl,
}) => {
  await page.goto(`${siteUrl}#view=lesson&chapter=1`);
  await page.getByRole("button", { name: "Member 12" }).first().click();
  await getAnswerButton(page, 0).click();
  const [friendCount, friendScore] = [0, 1].map((index) =>
    getRegion(page, "Try").locator("output").nth(index),
  );
  await expect(friendCount).toHaveText("1");

  await page.getByRole("button", { name: "Member 1", exact: true }).first().dispatchEvent("click");
  await expect(friendCount).not.toHaveText("1");
  const expectedText = `The friends of Member 1 scored ${await friendScore.textContent()}`;
  await expect(getRegion(page, "Result")).toContainText(expectedText);
});

test("an answer, its result and the reader's changes survive a reload until cleared", async ({
  app,
  page,
  siteUrl,
}) => {
  await page.goto(`${siteUrl}#view=lesson&chapter=3`);
  await getAnswerButton(page, 2).click();
  const expectedResult = await getRegion(page, "Result").textContent();
  await app.submitField("Prior weight β", "heavy");
  await expect(page.getByRole("alert")).toContainText("heavy");
  await app.submitField("Prior weight β", "20");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await pollStoredSection(page, "lesson").toMatchObject({
    "Posterior collapse": { edits: { beta: "20" } },
  });

  await page.reload();
  await expect(getAnswerButton(page, 2)).toHaveAttribute("aria-pressed", "true");
  expect(await getRegion(page, "Result").textContent()).toBe(expectedResult);
  await expect(page.getByTestId("stage").getByText("β = 20")).toBeVisible();

  await app.clickButton("Answer again");
  await expect(getAnswerButton(page, 2)).toBeEnabled();
  await expect(getRegion(page, "Result")).toHaveCount(0);
});
