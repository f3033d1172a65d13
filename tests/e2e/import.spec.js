import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CORS_HEADERS, getEdgeCaseFixturePath, expect, getSharedPath, test } from "./support";

const EDGES = "from,to\na,b\na,c\na,d\n";
const NODES = "id,class,town\na,x,P\nb,x,Q\nc,y,R\nd,y,R\n";
const EXPECTED_ERRORS = {
  "web-page-not-a-graph": "an HTML web page",
  "feature-rows-too-few": "has 19 rows but the graph has 24 nodes",
  "empty-file": "the file is empty",
};

/** Writes a ring graph of `nodeCount` nodes, and returns the file's path. */
function writeRingGraph(nodeCount) {
  const path = test.info().outputPath("large.txt");
  writeFileSync(
    path,
    Array.from({ length: nodeCount }, (_, i) => `n${i} n${(i + 1) % nodeCount}`).join("\n"),
  );
  return path;
}

for (const [name, getDirectory] of [
  ["edge-case", () => getEdgeCaseFixturePath("")],
  ["published", () => getSharedPath("graphs")],
]) {
  test(`every ${name} file has its expected counts and trains, or is rejected`, async ({
    app,
    page,
  }) => {
    test.slow();
    await app.openHash("pace=full&steps=3");
    for (const entry of JSON.parse(readFileSync(join(getDirectory(), "expected.json"), "utf8"))) {
      await app.pickFiles(entry.files.map((file) => join(getDirectory(), file)));
      if (entry.error) {
        await expect(page.getByRole("alert")).toContainText(EXPECTED_ERRORS[entry.name]);
        continue;
      }
      await expect(page.getByTestId("files")).toContainText(entry.files[0].split("/")[1]);
      await app.expectText("nodes", entry.nodes);
      await app.expectText("edges", entry.edges);
      await app.expectText("step", 3);
      expect(await app.readCurveValue("Reconstruction"), entry.name).toBeLessThan(Infinity);
    }
  });
}

test("a column's role is changed in the import summary", async ({ app, page }) => {
  await app.openHash("pace=full");
  await app.dropFiles(["n.csv", NODES], ["e.csv", EDGES]);
  await app.expectText("classes", 2);
  await app.clickButton("Columns and roles…");
  await expect(app.getField("Role of to")).toHaveValue("target");
  await app.getField("Role of town").selectOption("label");
  await app.expectText("classes", 3);
  await expect(app.getField("Role of class")).toHaveValue("category");

  await app.getField("Role of class").selectOption("feature");
  await expect(page.getByRole("alert")).toContainText("is not all numbers");
  await app.expectText("classes", 3);
});

test("an ambiguous table asks for its format", async ({ app, page }) => {
  await app.openHash("pace=full");
  await app.dropFiles(["m.csv", ",e1,e2,e3\nA,1,1,0\nB,1,0,0\nC,0,1,1\nD,0,0,1\n"]);
  await expect(page.getByRole("alert")).toContainText("edge-columns or as incidence");
  await app.expectText("nodes", 400);
  await app.clickButton("Say how to read it…");
  await app.getField("Read as").selectOption("incidence");
  await app.expectText("nodes", 7);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a graph loads from pasted text, a URL or a directory", async ({
  app,
  page,
  startMockServer,
}) => {
  await app.openHash("pace=full");
  await app.pasteText("Ann Lee\tBob\nBob\tCy\n");
  await app.expectText("nodes", 3);

  const origin = await startMockServer(({ url }, response) => {
    response.writeHead(url === "/e.csv" ? 200 : 404, CORS_HEADERS);
    response.end(EDGES);
  });
  const submitUrl = (path) => app.submitField("The address of a file", `${origin}/${path}`);
  await app.clickButton("Text or URL…");
  await submitUrl("gone.csv");
  await expect(page.getByRole("alert")).toContainText("answered 404");
  await submitUrl("e.csv");
  await app.expectText("nodes", 4);

  const directory = test.info().outputPath("graph");
  mkdirSync(directory);
  for (const [name, text] of Object.entries({ "a.csv": NODES, "b.csv": EDGES, README: "Hello" })) {
    writeFileSync(join(directory, name), text);
  }
  await app.clickButton("Text or URL…");
  await app.getField("A folder").setInputFiles(directory);
  await app.expectText("classes", 2);
});

test("a large file can be cancelled, and a later drop replaces an earlier one", async ({
  app,
  page,
}) => {
  const path = writeRingGraph(600_000);
  await app.openHash("graph=karate&pace=full");
  await app.expectText("step", 200);
  await app.pickFiles([path]);
  await app.clickButton("Cancel");
  await expect.poll(() => page.workers().length).toBe(1);
  await app.expectText("nodes", 34);
  await app.expectText("step", 200);

  await app.pickFiles([path]);
  await app.expectText("nodes", 600_000);
  await app.expectText("step", 0);
  await app.dropFiles(["e.csv", EDGES]);
  await app.expectText("nodes", 4);
  await app.expectText("step", 200);
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a worker crash is reported, and the page recovers", async ({ app, page }) => {
  await app.openHash("pace=full&steps=1000000");
  await page.workers()[0].evaluate(() => setTimeout(() => self.close()));
  await expect(page.getByRole("alert")).toContainText(/worker stopped.*back at step 0/);
  await app.clickButton("Step");
  await app.expectText("step", 1);
});

test("a failed fetch of the reader module shows an alert, and can be retried", async ({
  app,
  page,
  context,
}) => {
  await app.openHash("pace=full");
  await context.route(/reader.*\.wasm$/, (route) => route.abort(), { times: 1 });
  await app.dropFiles(["e.csv", EDGES]);
  await expect(page.getByRole("alert")).toContainText("reader did not load");
  await app.dropFiles(["e.csv", EDGES]);
  await app.expectText("nodes", 4);
});

test("markup in a file stays text in the summary", async ({ app, page }) => {
  await app.openHash("pace=full");
  await app.dropFiles([
    "<img src=x>.csv",
    "from,to,<img src=y>\n<img src=z onerror=alert(1)>,=1+1,x\n",
  ]);
  await app.clickButton("Columns and roles…");
  await expect(page.getByRole("dialog")).toContainText("<img src=z onerror=alert(1)>");
  await expect(page.locator("img[src=x], img[src=y], img[src=z]")).toHaveCount(0);
});
