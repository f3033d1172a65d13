// The page object of the built site, and the Playwright fixtures that the specs share.

import { once } from "node:events";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { projectRoot } from "../../scripts/shell";
import { serveSite } from "../../scripts/site";

export { expect };

export const CORS_HEADERS = {
  "access-control-allow-origin": "*",
  "access-control-expose-headers": "retry-after",
};

export const getEdgeCaseFixturePath = (path) => join(projectRoot, "tests/fixtures/awkward", path);

/**
 * A path under ../shared. If it is missing the test skips, or fails if CI=true and
 * ALLOW_MISSING_SHARED_DATA is not true.
 */
export function getSharedPath(relativePath) {
  const path = join(projectRoot, "../shared", relativePath);
  if (existsSync(path)) return path;
  const reason = `${path} is missing`;
  const { CI, ALLOW_MISSING_SHARED_DATA } = process.env;
  if (CI === "true" && ALLOW_MISSING_SHARED_DATA !== "true") throw new Error(reason);
  // The list reporter does not print the reason for a skip.
  console.warn(`skipped: ${reason}`);
  test.skip(true, reason);
}

/** The page object of one tab. `url` is the site's root URL. */
export class App {
  constructor(page, url) {
    Object.assign(this, { page, url, stepCounter: page.getByTestId("step") });
  }

  /** Navigates to the site with `hash` as the URL hash, and waits for the step counter. */
  async openHash(hash = "") {
    await this.page.goto(`${this.url}#${hash}`);
    await expect(this.stepCounter).toBeVisible();
  }

  /** Opens a copy of this tab, which starts with a copy of its sessionStorage. */
  async duplicateTab() {
    const [page] = await Promise.all([
      this.page.context().waitForEvent("page"),
      this.page.evaluate(() => void open(location.href)),
    ]);
    return new App(page, this.url);
  }

  /** Dispatches a drag and drop of `files`. Each is a path or a `[name, content]` pair. */
  async dropFiles(...files) {
    const contents = files.map((file) =>
      Array.isArray(file)
        ? [file[0], Buffer.from(file[1]).toString("base64")]
        : [basename(file), readFileSync(file, "base64")],
    );
    const dataTransfer = await this.page.evaluateHandle((contents) => {
      const transfer = new DataTransfer();
      for (const [name, base64] of contents) {
        transfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
      }
      return transfer;
    }, contents);
    for (const type of ["dragenter", "dragover", "drop"]) {
      await this.page.dispatchEvent("main", type, { dataTransfer });
    }
  }

  /** Selects `paths` in the file picker. */
  pickFiles(paths) {
    return this.page.locator("input[type=file][multiple]").setInputFiles(paths);
  }

  pasteText(text) {
    return this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
  }

  clickButton(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Clicks the button `buttonName`, and returns the bytes of the download that it starts. */
  async downloadFile(buttonName) {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.clickButton(buttonName),
    ]);
    return readFileSync(await download.path());
  }

  /** Opens the Save dialog, downloads `fileName`, closes the dialog, and returns the bytes. */
  async exportFile(fileName) {
    await this.clickButton("Save…");
    const bytes = await this.downloadFile(fileName);
    await this.clickButton("Close");
    return bytes;
  }

  getField(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  /** Fills the field `label` with `text`, and presses Enter. */
  async submitField(label, text) {
    await this.getField(label).fill(text);
    await this.getField(label).press("Enter");
  }

  async readNumber(testId) {
    return Number(await this.page.getByTestId(testId).textContent());
  }

  async expectText(testId, expected) {
    await expect(this.page.getByTestId(testId)).toHaveText(String(expected));
  }

  /** The latest value of the last series in the chart `title`. */
  async readCurveValue(title) {
    const chart = this.page.getByRole("figure", { name: title });
    return Number((await chart.locator("output").last().textContent()).replace("−", "-"));
  }

  getHashParams() {
    return Object.fromEntries(new URLSearchParams(new URL(this.page.url()).hash.slice(1)));
  }

  /** For each canvas under `testId`, the count of opaque, saturated pixels and a pixel checksum. */
  readCanvasStats(testId) {
    return this.page
      .getByTestId(testId)
      .locator("canvas")
      .evaluateAll((canvases) =>
        canvases.map((canvas) => {
          const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          let coloredPixelCount = 0;
          let checksum = 0;
          for (let index = 0; index < data.length; index += 4) {
            const [r, g, b, alpha] = data.subarray(index, index + 4);
            if (alpha > 128 && Math.max(r, g, b) - Math.min(r, g, b) > 50) coloredPixelCount++;
            checksum = (checksum * 31 + r + g + b + alpha) | 0;
          }
          return { coloredPixelCount, checksum };
        }),
      );
  }
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's dependencies from the pattern. */
export const test = base.extend({
  siteUrl: [
    async ({}, use) => {
      const server = await serveSite();
      await use(server.url);
      await server.close();
    },
    { scope: "worker" },
  ],

  /** Fails the test if the page throws an uncaught error. */
  app: async ({ page, siteUrl }, use) => {
    const uncaughtErrors = [];
    page.on("pageerror", (error) => uncaughtErrors.push(error.message));
    await use(new App(page, siteUrl));
    expect(uncaughtErrors).toEqual([]);
  },

  /** A served copy of the built site, which a test may edit or stop serving. */
  deployment: async ({}, use, testInfo) => {
    const directory = testInfo.outputPath("site");
    cpSync(join(projectRoot, "dist"), directory, { recursive: true });
    const server = await serveSite(directory);
    await use({ ...server, directory });
    await server.close();
  },

  /** A function that starts a loopback server with a request handler, and returns its origin. */
  startMockServer: async ({}, use) => {
    const servers = [];
    await use(async (handleRequest) => {
      const server = createServer(handleRequest).listen(0, "127.0.0.1");
      servers.push(server);
      await once(server, "listening");
      return `http://127.0.0.1:${server.address().port}`;
    });
    for (const server of servers) {
      server.closeAllConnections();
      server.close();
    }
  },

  /**
   * Serves the Planetoid files, and under /corrupt the same files with one bit flipped. Each request
   * for ind.cora.ty first consumes one handler of `failures`; `countAttempts` counts those requests.
   */
  mirror: async ({ startMockServer }, use) => {
    const directory = getSharedPath("planetoid");
    const failingFile = "ind.cora.ty";
    const requestedFiles = [];
    const failures = [];
    const url = await startMockServer((request, response) => {
      const name = basename(request.url);
      const body = readFileSync(join(directory, name));
      if (request.url.startsWith("/corrupt")) body[100] ^= 1;
      requestedFiles.push(name);
      const sendFailure = name === failingFile && failures.shift();
      if (sendFailure) sendFailure(response, body);
      else response.writeHead(200, CORS_HEADERS).end(body);
    });
    const countAttempts = () => requestedFiles.filter((name) => name === failingFile).length;
    await use({ url, requestedFiles, failures, countAttempts });
  },
});
