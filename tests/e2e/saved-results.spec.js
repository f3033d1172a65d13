// Exports match the displayed run and step, in the page and on the command line.

import { readFileSync, writeFileSync } from "node:fs";
import { runCommandLine } from "./command-line";
import { expect, getSharedPath, test } from "./support";

const MODELS = "gae vgae npvgae npivgae blocks predictor arge arvge evgae line tadw".split(" ");
/** Exports whose values come from a forward pass or a PCA, which each build rounds differently. */
const RECOMPUTED_FILES = ["metadata.tsv", "graph.gexf", "graph.graphml"];
const STEP_COUNT = 40;

function parseTable(bytes, separator = ",") {
  const lines = String(bytes).trimEnd().split("\n");
  return lines.map((line) => line.split(separator));
}

function parseRecords(bytes, separator) {
  const [header, ...rows] = parseTable(bytes, separator);
  return rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])));
}

const parseNumber = (text) => Number(text.replace("−", "-"));
const maskNumbers = (bytes) => String(bytes).replace(/-?\d+(\.\d+)?(e-?\d+)?/g, "#");

function readCells(table) {
  return table
    .locator("tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim())));
}

/** Opens a figure's dialog, and returns the rows of its table and its SVG. */
async function readFigure(app, name) {
  await app.page.getByRole("button", { name: `Table and files of ${name}` }).press("Enter");
  const table = app.page.getByRole("dialog").getByRole("table");
  await table.waitFor();
  const moreButton = app.page.getByRole("button", { name: /^More of the \d+ rows/ });
  while (await moreButton.isVisible()) await moreButton.click();
  const [, ...rows] = await readCells(table);
  const svg = String(await app.downloadFile("Save as SVG"));
  await app.clickButton("Close");
  return { rows, svg };
}

function expectSamePi(figureRows, piCsv) {
  const pi = parseTable(piCsv);
  expect(figureRows).toHaveLength(pi.length ** 2);
  for (const [row, column, text] of figureRows) {
    const expected = Number(pi[row][column]);
    expect(Math.abs(parseNumber(text) - expected)).toBeLessThanOrEqual(6e-4 * Math.abs(expected));
  }
}

/** A random graph, on which the validation AUC is noise and so peaks at an early step. */
function createRandomEdgeList() {
  let state = 1;
  const sampleNode = () => (state = (state * 48271) % 2147483647) % 48;
  return `source,target\n${Array.from({ length: 260 }, () => `n${sampleNode()},n${sampleNode()}\n`).join("")}`;
}

/** Returns a workspace whose selected checkpoint precedes its last step, and the JSON report. */
function trainPastSelectedStep(model, outputPath) {
  const edgesPath = outputPath("edges.csv");
  writeFileSync(edgesPath, createRandomEdgeList());
  for (let seed = 0; seed < 20; seed++) {
    const workspacePath = outputPath(`${seed}.npivgae`);
    const flags = `--model ${model} --latent 8 --rate 0.1 --steps ${STEP_COUNT} --seed ${seed} --json`;
    const output = runCommandLine("train", edgesPath, "--save", workspacePath, ...flags.split(" "));
    const report = JSON.parse(output);
    if (report.picked_step < STEP_COUNT) return { workspacePath, report };
  }
  throw new Error(`${model} picks the last step on every seed`);
}

for (const model of MODELS) {
  test(`${model}: the page's tables, its exports and the command line's exports agree`, async ({
    app,
    page,
  }, { outputDir }) => {
    const outputPath = (name) => test.info().outputPath(name);
    const { workspacePath, report } = trainPastSelectedStep(model, outputPath);
    const formats = "csv,npy,projector,gexf,graphml,weights";
    runCommandLine("train", workspacePath, "--out", `${outputDir}/out`, "--export", formats);

    await app.openHash("steps=1&graph=karate");
    await app.pickFiles([workspacePath]);
    await expect(page.getByTestId("displayed-run")).toContainText(
      `step ${report.picked_step} of ${STEP_COUNT}`,
    );
    expect(await app.readNumber("test-auc")).toBeCloseTo(report.test_auc, 0.9);

    await app.clickButton("Save…");
    const buttons = page.getByRole("dialog").locator("dd button");
    await expect(buttons.filter({ hasText: "weights.safetensors" })).toBeVisible();
    const [, ...fileNames] = await buttons.allTextContents();
    const files = {};
    for (const name of fileNames) {
      // Chromium drops a download that follows ten others within a second.
      await page.waitForTimeout(110);
      files[name] = await app.downloadFile(name);
      const expected = readFileSync(`${outputDir}/out/${name}`);
      if (RECOMPUTED_FILES.includes(name)) {
        expect(maskNumbers(files[name]), name).toBe(maskNumbers(expected));
      } else expect(files[name].equals(expected), name).toBe(true);
    }
    await app.clickButton("Close");

    expectSamePi((await readFigure(app, "Heat-map of Π")).rows, files["pi.csv"]);

    await app.clickButton("Explore");
    const table = page.getByRole("table", { name: "Nodes" });
    await expect(table.locator("tbody tr")).toHaveCount(48);
    const [header, ...rows] = await readCells(table);
    const metadataFiles = [files["metadata.tsv"], readFileSync(`${outputDir}/out/metadata.tsv`)];
    for (const records of metadataFiles.map((bytes) => parseRecords(bytes, "\t"))) {
      for (const [name, ...cells] of rows) {
        const record = records.find(({ node }) => node === name);
        cells.forEach((text, index) => {
          expect(Math.abs(Number(text) - Number(record[header[index + 1]]))).toBeLessThan(1e-3);
        });
      }
    }
    for (const { node, block } of parseRecords(files["blocks.csv"] ?? "")) {
      expect(rows.find(([name]) => name === node)[header.indexOf("block")]).toBe(block);
    }
  });
}

test("the switch moves the views, the figures and the exports to the last step", async ({
  app,
  page,
}) => {
  await app.openHash("pace=full");
  await app.dropFiles(getSharedPath("graphs/celegans-herm/herm_full_edgelist.csv"));
  const piFiles = [];
  for (const choice of ["Picked step", "Last step"]) {
    const button = page.getByRole("button", { name: new RegExp(`^${choice} \\d+$`) });
    await expect(page.getByTestId("files")).toContainText("herm");
    await expect(button).toHaveAttribute("aria-pressed", String(choice === "Picked step"));
    await button.click();
    const step = `step ${(await button.textContent()).match(/\d+/)[0]} of 200`;
    await expect(page.getByTestId("displayed-run")).toContainText(step);

    await app.clickButton("Save…");
    await expect(page.getByTestId("saved-run")).toContainText(step);
    piFiles.push(String(await app.downloadFile("pi.csv")));
    await app.clickButton("Close");

    const { rows, svg } = await readFigure(app, "Heat-map of Π");
    expectSamePi(rows, piFiles.at(-1));
    expect(svg).toContain(step);
    expect(svg).toContain(
      `>${Number(Number(parseTable(piFiles.at(-1))[0][0]).toPrecision(2))}</text>`,
    );
    const firstCellColor = await page
      .getByTestId("pi")
      .locator("canvas")
      .evaluate((canvas) => [...canvas.getContext("2d").getImageData(1, 1, 1, 1).data]);
    expect(svg).toContain(`fill="rgb(${firstCellColor.slice(0, 3).join(", ")})"`);
  }
  expect(piFiles[0]).not.toBe(piFiles[1]);
});

test("Save… in Compare offers each run on screen, at the step on screen", async ({ app, page }) => {
  await app.openHash(
    "view=compare&pace=full&steps=30&graph=karate&latent=4&lanes=model:gae;model:npivgae",
  );
  await app.expectText("step", 30);
  await page.getByLabel("Show Π").check();
  const lane = page.getByTestId("lane").nth(1);
  await lane.getByRole("button", { name: "Table and files of Heat-map of Π" }).press("Enter");
  const [, ...rows] = await readCells(page.getByRole("dialog").getByRole("table"));
  await app.clickButton("Close");
  await page.getByRole("slider", { name: "Replay" }).fill("5");

  await app.clickButton("Save…");
  await expect(app.getField("Run to save").getByRole("option")).toHaveText([
    /Run 1: GAE.*step 30/,
    /Run 2: NPIVGAE.*step 30/,
  ]);
  await app.getField("Run to save").selectOption({ index: 1 });
  expectSamePi(rows, await app.downloadFile("pi.csv"));
  const workspacePath = test.info().outputPath("run.npivgae");
  writeFileSync(workspacePath, await app.downloadFile("karate-run-2.npivgae"));
  const report = JSON.parse(runCommandLine("train", workspacePath, "--json"));
  expect(report).toMatchObject({ model: "npivgae", steps: 30, nodes: 34 });
});

test("Save… offers the lesson's runs, and no hidden run on a screen without one", async ({
  app,
  page,
}) => {
  await page.goto(`${app.url}#view=lesson&chapter=5`);
  await expect(page.getByTestId("lane").first()).toBeVisible();
  const runCount = await page.getByTestId("lane").count();
  await app.clickButton("Save…");
  await expect(app.getField("Run to save").getByRole("option")).toHaveCount(runCount);
  await app.clickButton("Close");
  await app.clickButton("Paper");
  await app.clickButton("Save…");
  await expect(page.getByRole("dialog")).toContainText("This screen shows no run.");
});

test("Save… pauses a running run at one step, and resumes it when closed", async ({
  app,
  page,
}) => {
  await app.openHash("graph=karate&model=vgae&steps=100000");
  await expect(app.stepCounter).not.toHaveText("0");
  await app.clickButton("Save…");
  const stepCount = parseRecords(await app.downloadFile("curves.csv")).length;
  await expect(page.getByTestId("saved-run")).toContainText(`step ${stepCount} of`);
  expect(parseRecords(await app.downloadFile("curves.csv"))).toHaveLength(stepCount);
  await app.clickButton("Close");
  await expect.poll(() => app.readNumber("step")).toBeGreaterThan(stepCount);
});

test("Copy reports an error when the browser denies the clipboard", async ({ app, page }) => {
  await page.addInitScript(() => {
    navigator.clipboard.writeText = () => Promise.reject(new DOMException("", "NotAllowedError"));
    document.execCommand = () => false;
  });
  await app.openHash("graph=karate&steps=1");
  await app.clickButton("Save…");
  await app.clickButton("Copy");
  await expect(page.getByRole("alert")).toContainText("denied access to the clipboard");
});
