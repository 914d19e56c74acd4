// Makes docs/case.png from a scripted example. The page uses Inter and JetBrains Mono where they are installed.
// usage: npm run build && node .ci/screenshot.mjs
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { localize } from "../dist/src/localize/localize.js";
import { writeHtmlReport } from "../dist/src/report/html/write.js";
import { launchChromium } from "../test/support/chromium.mjs";

const CASE = "download-name";
const OUT = "docs/case.png";
const MAX_BYTES = 250_000;

const folder = mkdtempSync(join(tmpdir(), "sage-screenshot-"));
const browser = await launchChromium();
try {
  const store = join(folder, "store");
  await localize([`traces/${CASE}.case.json`], { store, analysis: "examples" });
  const report = await writeHtmlReport({ store, out: join(folder, "report.html") });
  const page = await browser.newPage({ viewport: { width: 1280, height: 1000 }, deviceScaleFactor: 1.25 });
  await page.goto(`${pathToFileURL(report)}#case=${CASE}`);
  const { y, height } = await page.locator(".grid").boundingBox();
  await page.screenshot({ path: OUT, clip: { x: 0, y: 0, width: 1280, height: y + height + 12 } });
  const { size } = statSync(OUT);
  if (size > MAX_BYTES) throw new Error(`${OUT} has ${size} bytes, and may have ${MAX_BYTES}`);
  console.log(`Wrote ${OUT}, ${size} bytes`);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
