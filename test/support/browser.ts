import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "./chromium.mjs";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

const PATIENCE = { timeout: 90_000, interval: 200 };

export const LAPTOP = { width: 1366, height: 800 };
export const PHONE = { width: 375, height: 740 };

/** Gives a function that opens a page. Its test fails on any console error, dialog or request to another place. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());
  // The browser itself logs each refusal of the server's, which `isRefused` allows.
  return async (url, { isRefused = false, ...options } = {}) => {
    const page = await browser.newPage({ viewport: LAPTOP, ...options });
    page.setDefaultTimeout(PATIENCE.timeout);
    const home = url.startsWith("file:") ? new URL(".", url).href : new URL("/", url).href;
    const faults = [];
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
    page.on("request", (request) => {
      if (!request.url().startsWith(home) && !/^(data|blob):/.test(request.url())) faults.push(request.url());
    });
    onTestFinished(async () => {
      await page.close();
      expect(faults.filter((fault) => !(isRefused && fault.startsWith("Failed to load resource")))).toEqual([]);
    });
    await page.goto(url);
    await page.locator("h1").waitFor();
    return page;
  };
}

/** No serious or critical axe finding, and nothing that makes the page scroll sideways. */
export async function expectAccessible(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  const findings = await page.evaluate(async () =>
    (await window.axe.run({ resultTypes: ["violations"] })).violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
  );
  expect(findings).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

/** An expectation on an element's text, retried until the page has caught up. */
export function expectText(locator) {
  return expect.poll(() => locator.innerText(), PATIENCE);
}

export function expectTexts(locator) {
  return expect.poll(() => locator.allInnerTexts(), PATIENCE);
}
