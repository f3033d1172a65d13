import { pollStoredSection } from "./storage";
import { expect, test } from "./support";

test("the choice of the last step survives a reload", async ({ app, page }) => {
  await app.openHash("graph=karate&model=vgae&pace=full");
  const lastStepButton = page.getByRole("button", { name: /^Last step \d+$/ });
  await lastStepButton.click();
  await pollStoredSection(page, "stepChoice").toBe("last");
  const expectedDescription = await page.getByTestId("displayed-run").textContent();
  await page.reload();
  await expect(lastStepButton).toHaveAttribute("aria-pressed", "true");
  await expect(page.getByTestId("displayed-run")).toHaveText(expectedDescription);
});
