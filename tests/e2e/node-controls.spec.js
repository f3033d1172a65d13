// Search, selection, and the controls of the Links, Explore and Labels tabs.

import { CORS_HEADERS, expect, test } from "./support";

const createRange = (length) => Array.from({ length }, (_, index) => index);

/** An edge list of two cliques of `size` nodes, joined by one edge. The ids are n0, n1, and so on. */
function createCliques(size) {
  const edges = createRange(2 * size).flatMap((i) =>
    createRange(i)
      .filter((j) => i < size === j < size)
      .map((j) => `n${j},n${i}`),
  );
  return ["edges.csv", ["source,target", `n${size - 1},n${size}`, ...edges].join("\n")];
}

const getListItems = (page, name) => page.getByRole("list", { name }).getByRole("listitem");

test("rejected text and URLs stay in the dialog, beside their errors", async ({
  app,
  page,
  startMockServer,
}) => {
  await app.openHash("graph=karate&pace=full&steps=1");
  await app.clickButton("Text or URL…");
  const dialog = page.getByRole("dialog", { name: "Open a graph" });
  const textarea = dialog.locator("textarea");
  await textarea.fill("Ann");
  await app.clickButton("Read the text");
  await expect(dialog.getByRole("alert")).toContainText("pasted text");
  await expect(textarea).toHaveValue("Ann");

  const origin = await startMockServer((_, response) =>
    response.writeHead(404, CORS_HEADERS).end(),
  );
  const url = `${origin}/edges.csv`;
  await app.submitField("The address of a file", url);
  await expect(dialog.getByRole("alert")).toContainText("404");
  await app.clickButton("Close");
  await app.clickButton("Text or URL…");
  await expect(textarea).toHaveValue("Ann");
  await expect(app.getField("The address of a file")).toHaveValue(url);
  await textarea.fill("Ann,Bob\nBob,Cy\nCy,Di");
  await app.clickButton("Read the text");
  await app.expectText("nodes", 4);
  await expect(dialog).toHaveCount(0);
});

test.describe("Links", () => {
  test.beforeEach(async ({ app }) => {
    await app.openHash("view=links&model=vgae&graph=karate&steps=20");
    await app.clickButton("Or ask the present model, VGAE");
  });

  test("Whole graph undoes a click on a name under Why", async ({ app, page }) => {
    const pairs = getListItems(page, "Likely missing");
    const name = page.getByTitle("List this node's links").first();
    const expectedName = (await name.textContent()).trim();
    await name.click();
    await expect(pairs).not.toHaveCount(100);
    await expect(pairs.last().locator("span").first()).toHaveText(expectedName);
    await app.clickButton("Whole graph");
    await expect(pairs).toHaveCount(100);
  });

  test("Why explains a pair of the displayed list", async ({ app, page }) => {
    await app.clickButton("Doubtful edges");
    await app.submitField("Only those of one node", "Member 12");
    await expect(getListItems(page, "Doubtful edges")).toHaveCount(1);
    await expect(page.getByRole("region", { name: "Why" })).toContainText(
      /Member 12[^]*Member 1\s[^]*They are linked/,
    );
    await expect(
      getListItems(page, "Doubtful edges").getByRole("button", { pressed: true }),
    ).toBeVisible();
  });

  test("the list extends past 100 pairs, and is saved as displayed", async ({ app, page }) => {
    await expect(page.getByTestId("links-source")).toContainText(/From VGAE.* for \d+ step/);
    await app.clickButton("Show more");
    await expect(getListItems(page, "Likely missing")).toHaveCount(200);
    expect(
      String(await app.downloadFile("missing.csv"))
        .trim()
        .split("\n"),
    ).toHaveLength(1 + 200);
    await app.clickButton("Doubtful edges");
    await expect(getListItems(page, "Doubtful edges")).toHaveCount(78);
    await expect(page.getByRole("button", { name: "Show more" })).toHaveCount(0);
  });
});

test.describe("Explore", () => {
  const HASH = "view=explore&model=npivgae&pace=full&steps=20&holdout=no";

  test("trying a link never removes an edge", async ({ app, page }) => {
    await app.openHash(`graph=lesmis&${HASH}`);
    await app.submitField("Find a node", "Napoleon");
    await app.submitField("Try a link to any node", "Myriel");
    await expect(getListItems(page, "Matching nodes")).toHaveText(/Myriel\s+already linked/);
    await app.submitField("Try a link to any node", "Gavroche");
    await app.submitField("Try a link to any node", "Gavroche");
    await expect(getListItems(page, "Matching nodes")).toHaveText(/Gavroche\s+already linked/);
    const whatIf = page.getByRole("region", { name: "What if" });
    await expect(whatIf.getByText(/^Napoleon –/)).toHaveText("Napoleon – Gavroche: added");
  });

  test("a Shift-click that moves 3 px keeps the selection", async ({ app, page }) => {
    await app.openHash(`graph=karate&${HASH}`);
    await app.expectText("step", 20);
    const canvas = page.getByTestId("projection").locator("canvas");
    const { x, y, width, height } = await canvas.boundingBox();
    const [left, top] = await canvas.evaluate((canvas) => {
      // Returns the x and y of the first opaque, colored pixel, which belongs to a node marker.
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      for (let index = 40 * 4 * canvas.width; ; index += 4) {
        const [red, green, blue, alpha] = data.subarray(index, index + 4);
        if (alpha > 128 && Math.max(red, green, blue) - Math.min(red, green, blue) > 50)
          return [(index / 4) % canvas.width, Math.floor(index / 4 / canvas.width)];
        if (index > data.length) throw new Error("The canvas has no node marker.");
      }
    });
    const dragLassoWithShiftKey = async (startX, startY, distance) => {
      await page.mouse.move(startX, startY);
      await page.keyboard.down("Shift");
      await page.mouse.down();
      await page.mouse.move(startX + distance, startY, { steps: distance });
      await page.mouse.up();
      await page.keyboard.up("Shift");
    };
    const clearButton = page.getByTestId("projection").getByRole("button", { name: /^Clear/ });
    await dragLassoWithShiftKey(x + left, y + top, 3);
    await expect(clearButton).toHaveText("Clear 1 selected");
    for (const distance of [3, 12]) {
      await dragLassoWithShiftKey(x + width / 2, y + height - 5, distance);
      await expect(clearButton).toHaveText("Clear 1 selected");
    }
  });

  test("a new node is linked to every selected node", async ({ app, page }) => {
    await app.openHash(`nodes=230&groups=2&colour=label&${HASH}`);
    await getListItems(page, "Colours").first().getByRole("button").click();
    await app.clickButton("What if there were a new node?");
    const whatIf = page.getByRole("region", { name: "What if" });
    await expect(whatIf).toContainText("A new node with 115 links");
    await app.clickButton("103 more…");
    await app.clickButton("67 more…");
    await expect(whatIf.getByRole("button", { name: /^Remove (?!it)/ })).toHaveCount(115);
  });

  test("every category of the legend can be selected", async ({ app, page }) => {
    await app.openHash(`colour=label&${HASH}`);
    const rows = createRange(40).map((node) => `n${node},${node % 20}`);
    await app.dropFiles(createCliques(20), ["nodes.csv", ["id,class", ...rows].join("\n")]);
    await app.clickButton("4 more…");
    await getListItems(page, "Colours").getByRole("button", { name: "19" }).click();
    await expect(page.getByRole("heading", { name: "2 selected nodes" })).toBeVisible();
  });

  test("search ignores diacritics, covers ids and reaches every match", async ({ app, page }) => {
    await app.openHash(HASH);
    const names = ["Josephine", "José", "José", "Łukasz"];
    const rows = createRange(24).map((node) => `n${node},${names[node] ?? `Person ${node}`}`);
    await app.dropFiles(createCliques(12), ["nodes.csv", ["id,name", ...rows].join("\n")]);
    await app.expectText("nodes", 24);
    const [input, matches] = [app.getField("Find a node"), getListItems(page, "Matching nodes")];
    await input.fill("jose");
    await expect(matches).toHaveText(["José (n1)", "José (n2)", "Josephine id n0"]);
    await input.fill("LUKASZ");
    await expect(matches).toHaveText(["Łukasz id n3"]);
    await input.fill("n23");
    await expect(matches).toHaveText(["Person 23 id n23"]);
    await input.fill("person");
    await expect(matches).toHaveCount(8);
    await app.clickButton("12 more…");
    await expect(matches).toHaveCount(20);
    await matches.last().getByRole("button").click();
    await expect(page.getByTestId("dossier").getByRole("heading")).toHaveText("Person 23");
  });
});

test.describe("Labels", () => {
  test("one label per class classifies the rest, with no test score", async ({ app, page }) => {
    await app.openHash("view=labels&steps=60");
    await app.dropFiles(createCliques(10), ["nodes.csv", "id,class\nn0,red\nn19,blue\n"]);
    const rows = page.getByRole("region", { name: "Missing labels" }).getByRole("listitem");
    await expect(rows.filter({ hasText: /n[1-9]\s+red/ })).toHaveCount(9);
    await expect(rows.filter({ hasText: /n1[0-8]\s+blue/ })).toHaveCount(9);
    await expect(page.getByText("There is no test score")).toBeVisible();
  });

  test("joint training offers a model that supports it", async ({ app, page }) => {
    await app.openHash("view=labels&graph=karate&model=blocks&steps=30");
    await app.getField("Classifier").selectOption("joint");
    await expect(page.getByText("Blocks cannot be trained jointly")).toBeVisible();
    await expect(page.getByRole("alert")).toHaveCount(0);
    await app.clickButton("Switch to NPIVGAE");
    await expect(page.getByText("with NPIVGAE at step 30, and tested on")).toBeVisible();
  });

  test("every missing label can be listed", async ({ app, page }) => {
    await app.openHash("view=labels&model=gae&steps=2");
    const edges = createRange(250).map((node) => `n${node},n${node + 1}`);
    await app.dropFiles(
      ["edges.csv", ["source,target", ...edges].join("\n")],
      ["nodes.csv", "id,class\nn0,red\nn1,red\nn249,blue\nn250,blue\n"],
    );
    await app.clickButton("47 more…");
    const region = page.getByRole("region", { name: "Missing labels" });
    await expect(region.getByRole("listitem")).toHaveCount(247);
  });
});
