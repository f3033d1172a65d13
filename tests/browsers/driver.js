// Starts Firefox or WebKit through WebDriver, and operates the page in it.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Builder, By, until } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { DriverService } from "selenium-webdriver/remote/index.js";
import which from "which";
import { projectRoot } from "../../scripts/shell.ts";

const TIMEOUT_MILLISECONDS = 120_000;
const SCREENSHOT_DIRECTORY = join(projectRoot, "target/browsers");

const BROWSERS = {
  firefox: {
    driverName: "geckodriver",
    createCapabilities: () =>
      new firefox.Options().setBinary(
        which.sync("firefox-esr", { nothrow: true }) ?? which.sync("firefox"),
      ),
  },
  // An automated WebKit session is always ephemeral, as a private window is.
  webkit: {
    driverName: "WebKitWebDriver",
    createCapabilities: () => new Map([["browserName", "MiniBrowser"]]),
  },
};

export const BROWSER_NAMES = Object.keys(BROWSERS);

/** Records uncaught errors, and records downloads instead of saving them. Runs in the page. */
function installErrorAndDownloadHooks() {
  if (window.uncaughtErrors) return;
  window.uncaughtErrors = [];
  addEventListener("error", ({ message }) => window.uncaughtErrors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => window.uncaughtErrors.push(`${reason}`));
  window.downloads = {};
  HTMLAnchorElement.prototype.click = async function () {
    window.downloads[this.download] = await (await fetch(this.href)).text();
  };
}

class BrowserSession {
  constructor(name, driver, service) {
    Object.assign(this, { name, driver, service });
  }

  async close() {
    await this.driver.quit().finally(() => this.service.kill());
  }

  runScript(script, ...args) {
    return this.driver.executeScript(script, ...args);
  }

  waitUntil(condition, description) {
    return this.driver.wait(condition, TIMEOUT_MILLISECONDS, description);
  }

  findElement(selector) {
    return this.waitUntil(until.elementLocated(By.css(selector)));
  }

  /** The text of each element that matches `selector`. */
  readTexts(selector) {
    const readElementTexts = (selector) =>
      [...document.querySelectorAll(selector)].map((element) => element.textContent.trim());
    return this.runScript(readElementTexts, selector);
  }

  async readTestId(testId) {
    return (await this.readTexts(`[data-testid=${testId}]`))[0] ?? "";
  }

  waitForText(testId, expected) {
    const hasText = async () => {
      const text = await this.readTestId(testId);
      return expected instanceof RegExp ? expected.test(text) : text === String(expected);
    };
    return this.waitUntil(hasText, `expected ${testId} to be ${expected}`);
  }

  async waitForApp() {
    await this.runScript(installErrorAndDownloadHooks);
    await this.findElement("[data-testid=step]");
  }

  async openUrl(url) {
    await this.driver.get(url);
    await this.waitForApp();
  }

  async reloadPage() {
    await this.driver.navigate().refresh();
    await this.waitForApp();
  }

  async clickButton(name) {
    const locator = By.xpath(`//button[normalize-space()="${name}" or @aria-label="${name}"]`);
    await (await this.waitUntil(until.elementLocated(locator))).click();
  }

  dropFile(path) {
    const dispatchDrop = (name, text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      for (const type of ["dragenter", "dragover", "drop"]) {
        const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
        document.querySelector("main").dispatchEvent(event);
      }
    };
    return this.runScript(dispatchDrop, basename(path), readFileSync(path, "utf8"));
  }

  async readDownload(name, buttonName = name) {
    await this.clickButton(buttonName);
    const readText = () => this.runScript((name) => window.downloads[name], name);
    return this.waitUntil(readText, `expected a download of ${name}`);
  }

  /** Counts the opaque, saturated pixels in the first canvas of a view. */
  countColoredPixels(testId) {
    const countCanvasPixels = (testId) => {
      const canvas = document.querySelector(`[data-testid=${testId}] canvas`);
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let pixelCount = 0;
      for (let index = 0; index < data.length; index += 4) {
        const [r, g, b, alpha] = data.subarray(index, index + 4);
        if (alpha > 128 && Math.max(r, g, b) - Math.min(r, g, b) > 50) pixelCount++;
      }
      return pixelCount;
    };
    return this.runScript(countCanvasPixels, testId);
  }

  /** Alerts on the page, and uncaught errors since it was loaded. */
  async listErrors() {
    const uncaughtErrors = await this.runScript(() => window.uncaughtErrors ?? []);
    return [...(await this.readTexts("[role=alert]")), ...uncaughtErrors];
  }

  async saveScreenshot(label) {
    mkdirSync(SCREENSHOT_DIRECTORY, { recursive: true });
    const path = join(SCREENSHOT_DIRECTORY, `${this.name}-${label.replace(/\W+/g, "-")}.png`);
    // Firefox cannot take a screenshot while a cross-origin frame is selected.
    await this.driver.switchTo().defaultContent();
    writeFileSync(path, await this.driver.takeScreenshot(), "base64");
  }
}

/** Starts a browser with an empty profile, whose proxy is the loopback server at `proxyPort`. */
export async function startSession(name, proxyPort) {
  const { driverName, createCapabilities } = BROWSERS[name];
  const port = await findFreePort("127.0.0.1");
  const options = { hostname: "127.0.0.1", port, args: [`--port=${port}`] };
  const service = new DriverService(which.sync(driverName), options);
  const proxy = `127.0.0.1:${proxyPort}`;
  const capabilities = createCapabilities().set("proxy", {
    proxyType: "manual",
    httpProxy: proxy,
    sslProxy: proxy,
    noProxy: ["127.0.0.1", "localhost"],
  });
  try {
    const url = await service.start();
    const driver = await new Builder().usingServer(url).withCapabilities(capabilities).build();
    await driver.manage().setTimeouts({ script: TIMEOUT_MILLISECONDS });
    await driver.manage().window().setRect({ width: 1400, height: 880 });
    return new BrowserSession(name, driver, service);
  } catch (error) {
    await service.kill();
    throw error;
  }
}
