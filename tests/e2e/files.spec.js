import { readdirSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../scripts/shell";
import { getEdgeCaseFixturePath, expect, getSharedPath, test } from "./support";

const VIEWS = ["curves", "projection", "pi"];

test("a real edge list trains: loss falls, AUC rises, and all three views draw", async ({
  app,
  page,
}) => {
  await app.openHash("model=npivgae");
  await app.dropFiles(getSharedPath("graphs/celegans-herm/herm_full_edgelist.csv"));
  await app.expectText("nodes", 448);
  await app.expectText("edges", 4741);

  await app.clickButton("Reset");
  await app.expectText("step", 0);
  await app.clickButton("Step");
  await app.expectText("step", 1);
  const initial = {
    loss: await app.readCurveValue("Reconstruction"),
    auc: await app.readCurveValue("AUC"),
  };
  const before = await Promise.all(VIEWS.map((view) => app.readCanvasStats(view)));

  await app.clickButton("Play");
  await app.expectText("step", 200);
  expect(await app.readCurveValue("Reconstruction")).toBeLessThan(0.6 * initial.loss);
  expect(await app.readCurveValue("AUC")).toBeGreaterThan(initial.auc + 5);
  expect(await app.readNumber("test-auc")).toBeGreaterThan(85);
  for (const [index, view] of VIEWS.entries()) {
    await expect(page.getByTestId(view)).toBeInViewport({ ratio: 1 });
    const canvases = await app.readCanvasStats(view);
    expect(canvases).toHaveLength(view === "curves" ? 4 : 1);
    canvases.forEach(({ coloredPixelCount, checksum }, canvasIndex) => {
      expect(coloredPixelCount, view).toBeGreaterThan(150);
      expect(checksum, view).not.toBe(before[index][canvasIndex].checksum);
    });
  }
});

test("no request, and no URL, contains the user's data", async ({
  app,
  page,
  context,
  siteUrl,
}) => {
  const requests = [];
  context.on("request", (request) => requests.push(request));
  page.on("websocket", (socket) => requests.push(socket));
  await app.openHash("pace=full");
  const ring = Array.from({ length: 40 }, (_, i) => `secret${i},secret${(i + 1) % 40}`);
  await app.dropFiles(["secret.csv", ["source,target", ...ring].join("\n")]);
  await app.expectText("nodes", 40);
  await app.expectText("step", 200);

  const files = [
    "",
    ...readdirSync(join(projectRoot, "dist/assets")).map((name) => `assets/${name}`),
  ];
  // Confirms that requests from workers are recorded too.
  expect(requests.filter((request) => /reader.*wasm$/.test(request.url()))).toHaveLength(1);
  for (const request of requests) {
    expect(files.map((file) => siteUrl + file)).toContain(request.url());
    expect([request.method(), request.postData()]).toEqual(["GET", null]);
    expect(JSON.stringify(await request.allHeaders())).not.toContain("secret");
  }
  expect(page.url()).not.toContain("secret");
});

test("Cora loads through the file picker, with the URL's settings", async ({ app, page }) => {
  const directory = getSharedPath("planetoid");
  const files = readdirSync(directory).filter((name) => name.startsWith("ind.cora."));
  await app.openHash("model=vgae&pairs=sampled&hidden=32&latent=8&steps=120&beta=2&seed=3");
  await app.pickFiles(files.map((name) => join(directory, name)));
  await app.expectText("nodes", 2708);
  await app.expectText("features", 1433);
  await app.expectText("step", 120);
  await app.expectText("pairs", "sampled non-edges");
  await expect(page.getByTestId("pi")).toContainText("8 × 8");
  expect(await app.readNumber("test-auc")).toBeGreaterThan(88);
});

test("the import summary reports merged and dropped edges", async ({ app, page }) => {
  await app.openHash();
  await app.dropFiles(getEdgeCaseFixturePath("both-directions-and-loops/edges.txt"));
  await app.expectText("edges", 70);
  await expect(page.getByLabel("What was read")).toContainText(/Merged \d+/);
  await expect(page.getByLabel("What was read")).toContainText(/self-loops/);
});

test("an invalid file shows an alert, and the open graph stays", async ({ app, page }) => {
  await app.openHash("graph=lesmis");
  await app.dropFiles(getEdgeCaseFixturePath("web-page-not-a-graph/routes.graphml"));
  await expect(page.getByRole("alert")).toContainText(/routes\.graphml.*HTML/);
  await app.expectText("nodes", 77);
  await app.expectText("step", 200);

  await app.dropFiles(getEdgeCaseFixturePath("three-edges/edges.csv"));
  await app.expectText("nodes", 4);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a graph that cannot be split trains, and reports why it has no score", async ({
  app,
  page,
}) => {
  await app.openHash("pace=full");
  for (const [directory, reason] of [
    ["three-edges", "too small"],
    ["nearly-complete", "too few non-edges"],
  ]) {
    await app.dropFiles(getEdgeCaseFixturePath(`${directory}/edges.csv`));
    await expect(page.getByTestId("unscored")).toContainText(reason);
    await app.expectText("step", 200);
    await expect(page.getByTestId("test-auc")).toHaveCount(0);
    await expect(page.locator("main")).not.toContainText("NaN");
  }
});

test("the columns can be declared two kinds of node", async ({ app, page }) => {
  await app.openHash();
  await app.dropFiles(["ratings.csv", "user,film\n1,1\n1,2\n2,1\n2,3\n3,3\n"]);
  await app.expectText("nodes", 3);
  await page.getByLabel("two kinds of node").click();
  await app.expectText("nodes", 6);
  await app.expectText("edges", 5);
  await expect(page.getByLabel("two kinds of node")).toBeChecked();
});

test("a name shows on hover, as text", async ({ app, page }) => {
  await app.openHash("model=npivgae&pace=full");
  await app.dropFiles([
    "a.csv",
    "source,target\n<img src=a>,<img src=b>\n<img src=b>,<img src=c>\n",
  ]);
  await app.expectText("nodes", 3);
  await app.expectText("step", 200);
  const canvas = page.getByTestId("projection").locator("canvas");
  const position = await canvas.evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const pixelIndex =
      data.findIndex((alpha, i) => i % 4 === 3 && alpha > 150 && data[i - 3] + data[i - 1] < 400) >>
      2;
    return { x: pixelIndex % canvas.width, y: Math.floor(pixelIndex / canvas.width) };
  });
  await canvas.hover({ position });
  await expect(page.getByRole("tooltip")).toContainText(/<img src=[abc]>/);
  await expect(page.locator("main img")).toHaveCount(0);
});
