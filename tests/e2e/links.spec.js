import { getEdgeCaseFixturePath, expect, test } from "./support";

/**
 * Four cliques of 12 nodes, with one edge removed from the first and one inter-clique edge added.
 */
function createCliques() {
  const rows = ["source,target", "a5,c6"];
  for (const group of "abcd") {
    for (let i = 0; i < 12; i++) for (let j = 0; j < i; j++) rows.push(`${group}${j},${group}${i}`);
  }
  return ["cliques.csv", rows.filter((row) => row !== "a3,a7").join("\n")];
}

test("the missing link and the spurious edge are ranked first, and explained", async ({
  app,
  page,
}) => {
  await app.openHash();
  await app.dropFiles(createCliques());
  await app.expectText("nodes", 48);
  await app.clickButton("Links");
  await app.clickButton("Find missing links");

  const firstPair = page.getByLabel("Ranked links").getByRole("listitem").first();
  await expect(firstPair).toHaveText(/a3\s*a7\s*(9\d|>99)%/);
  await expect(page.getByLabel("Shared neighbours").getByRole("listitem")).toHaveCount(10);
  await expect(page.getByLabel("Block pairs")).toContainText(/link at (0\.[89]|1)/);
  await expect(page.getByLabel("Reliability plot").locator("circle").first()).toBeVisible();

  await app.clickButton("Doubtful edges");
  await expect(firstPair).toHaveText(/a5\s*c6/);
  await expect(page.getByText("They are linked.")).toBeVisible();

  await app.clickButton("Likely missing");
  await app.submitField("Only those of one node", "A7");
  await expect(firstPair).toHaveText(/a7\s*a3/);
  await app.submitField("Change the second", "d1");
  await expect(page.getByText("0 shared neighbours")).toBeVisible();
});

test("a new graph never shows the old one's links", async ({ app, page }) => {
  await app.openHash("view=links&model=predictor&graph=lesmis");
  await expect(page.getByLabel("Ranked links")).toContainText("Gavroche");
  await app.dropFiles(getEdgeCaseFixturePath("three-edges/edges.csv"));
  await app.expectText("nodes", 4);
  await expect(page.getByLabel("Ranked links").getByRole("listitem")).toHaveCount(3);
  await expect(page.getByText("nothing can check them")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a model other than the predictor ranks links too", async ({ app, page }) => {
  await app.openHash("view=links&model=vgae&graph=karate");
  await app.clickButton("Or ask the present model, VGAE");
  await expect(page.getByLabel("Ranked links").getByRole("listitem")).toHaveCount(100);
  await expect(page.getByLabel("Block pairs")).toHaveCount(0);
});
