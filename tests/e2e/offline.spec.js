// The service worker, new releases, and a network that fails after the first load.

import * as fs from "node:fs";
import { join } from "node:path";
import { App, expect, test } from "./support";

const TRIANGLE = ["triangle.csv", "a,b\nb,c\nc,a\n"];

/** Rewrites the site in `directory` as a new release, in which every script has another name. */
function publishRelease(directory) {
  const assets = fs.readdirSync(join(directory, "assets"));
  const renamedAssets = assets.filter((name) => /\.(js|wasm)$/.test(name));
  const pattern = new RegExp(renamedAssets.map(RegExp.escape).join("|"), "g");
  const scripts = assets.filter((name) => name.endsWith(".js")).map((name) => `assets/${name}`);
  for (const path of ["index.html", "sw.js", ...scripts].map((name) => join(directory, name))) {
    let text = fs.readFileSync(path, "utf8").replace(pattern, "new-$&");
    if (path.endsWith("index.html")) text = text.replace("<title>", "<title>Newer ");
    if (path.endsWith("sw.js")) text = text.replace(/\b[\da-f]{32}\b/g, "new-$&");
    fs.writeFileSync(path, text);
  }
  for (const name of renamedAssets) {
    fs.renameSync(join(directory, "assets", name), join(directory, "assets", `new-${name}`));
  }
}

async function openServiceWorkerTab(context, url) {
  const app = new App(await context.newPage(), url);
  await app.openHash("nodes=40&steps=1");
  await app.page.waitForFunction(() => navigator.serviceWorker.controller);
  return app;
}

const listCachedScripts = (page) =>
  page.evaluate(async () => {
    const name = (await caches.keys()).find((name) => name.includes("precache"));
    const requests = await (await caches.open(name)).keys();
    return requests.map(({ url }) => url.split("/").at(-1)).filter((name) => name.endsWith(".js"));
  });

test.describe("with a service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("a URL with a query string loads offline", async ({ context, deployment }) => {
    const app = await openServiceWorkerTab(context, deployment.url);
    await deployment.close();
    await app.page.goto(`${deployment.url}?x=1#graph=karate&steps=1`);
    await app.expectText("nodes", 34);
  });

  test("a tab that chose Later keeps its release when another tab reloads", async ({
    context,
    deployment,
  }) => {
    const reloadingTab = await openServiceWorkerTab(context, deployment.url);
    const laterTab = await openServiceWorkerTab(context, deployment.url);
    publishRelease(deployment.directory);
    await reloadingTab.page.evaluate(async () => {
      await (await navigator.serviceWorker.ready).update();
    });
    await laterTab.clickButton("Later");
    await reloadingTab.clickButton("Reload");
    await expect(reloadingTab.page).toHaveTitle(/^Newer/);
    await expect(reloadingTab.stepCounter).toBeVisible();

    // The server no longer has the Explore chunk, the workers or the Wasm that these steps load.
    await laterTab.clickButton("Explore");
    await laterTab.dropFiles(TRIANGLE);
    await laterTab.expectText("nodes", 3);
    await expect(laterTab.page.getByTestId("drawing").locator("canvas")).toBeVisible();
    await expect(laterTab.page).toHaveTitle(/^npivgae/);

    await Promise.all([reloadingTab.page.close(), laterTab.page.close()]);
    const { page } = await openServiceWorkerTab(context, deployment.url);
    const listOldScripts = async () =>
      (await listCachedScripts(page)).filter((name) => !name.startsWith("new-"));
    await expect.poll(listOldScripts).toEqual([]);
    expect(await listCachedScripts(page)).not.toEqual([]);
  });
});

test("a network cut after the first load is reported, with no uncaught error", async ({
  app,
  page,
  context,
}) => {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.goto(`${app.url}#nodes=40&steps=1&pace=full`);
  await expect(app.stepCounter).toBeVisible();
  await context.route("**/*", (route) => route.abort());
  // Runs the delayed registration of the service worker.
  await page.clock.runFor(2500);
  await page.clock.resume();

  await app.dropFiles(TRIANGLE);
  await expect(page.getByRole("alert")).toContainText("Check the connection");
  await app.clickButton("Dismiss");
  for (const tab of ["Explore", "Blocks", "Links", "Labels", "Compare", "Lesson", "Paper"]) {
    await app.clickButton(tab);
    await expect(page.locator("header [aria-current=true]")).toHaveText(tab);
    await expect(page.getByRole("alert").filter({ hasText: "did not load" })).toBeVisible();
  }
  await app.clickButton("Training");
  await app.clickButton("Table and files of embedding");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("could not be drawn");
});
