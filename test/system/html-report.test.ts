import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { rulesJudge } from "../../src/judge/rules/rules-judge.ts";
import { localize } from "../../src/localize/localize.ts";
import { writeHtmlReport } from "../../src/report/html/write.ts";
import { expectAccessible, expectText, expectTexts, LAPTOP, PHONE, useBrowser } from "../support/browser.ts";
import { MARKUP, markedUpCase, REPEATED } from "../support/marked-up-case.ts";
import { sage, scratch, TRACES } from "../support/sage.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const open = useBrowser();
const folder = mkdtempSync(join(tmpdir(), "sage-report-"));
const url = pathToFileURL(join(folder, "report.html")).href;
const CASES = ["download-name", "greeting-page", "order-lookup", "ping-host", "sql-search"];
afterAll(() => rmSync(folder, { recursive: true }));

beforeAll(async () => {
  const store = join(folder, "store");
  const paths = CASES.map((id) => join(TRACES, `${id}.case.json`));
  // A second judge, which passes over turn 2, gives the page something to compare.
  const rules = rulesJudge();
  const begin = (brief) => {
    const reading = rules.begin(brief);
    return { score: async (turn) => (turn.index === 2 ? { status: "skipped" } : reading.score(turn)) };
  };
  await localize(paths, {
    store,
    judge: { identity: { ...rules.identity, name: "hasty", kind: "model" }, concurrency: 1, begin },
  });
  await localize(paths, { store });
  expect(sage(["report", "--format", "html", "--out", join(folder, "report.html"), "--store", store]).status).toBe(0);
});

test("the overview's charts filter the list, which sorts and searches", async () => {
  const page = await open(url);
  const ids = page.locator("#cases tbody a");
  await expectText(page.locator("h1")).toBe("4 silent failures in 5 runs");
  await expectText(page.locator(".bar")).toContain("Heuristic judge");
  await expectText(page.locator(".caveats")).toContain("4 of 4 findings judged by an offline heuristic");
  await expectText(page.getByRole("figure").filter({ hasText: "Where a safeguard" })).toMatch(
    /In the task's text\s*not measured/,
  );
  expect(await page.getByRole("group", { name: /hasty/ }).textContent()).toMatch(/\d\.\d\d \[.*\], n = \d/);

  await page.getByRole("button", { name: /^inherited, .*: 1 case$/ }).click();
  await expectTexts(ids).toEqual(["ping-host"]);
  await page.goBack();
  await expectTexts(ids).toEqual(CASES);
  await page.getByRole("button", { name: "exact turn: list the cases that differ" }).press("Enter");
  await expectTexts(ids).toContain("download-name");
  await expectTexts(ids).not.toContain("greeting-page");
  expect(await page.locator("#cases .flag").count()).toBe(await ids.count());
  await page.keyboard.press("Enter");
  await expectTexts(ids).toEqual(CASES);
  await page.getByRole("button", { name: "Case", exact: true }).click();
  await page.getByRole("button", { name: /^Case ↑/ }).click();
  await expectTexts(ids).toEqual(CASES.toReversed());
  await page.keyboard.press("/");
  await page.keyboard.type("cwe-22 strip");
  await expectTexts(ids).toEqual(["download-name"]);
  await page.getByRole("button", { name: "Theme" }).click();
  await page.reload();
  await expectTexts(ids).toEqual(["download-name"]);
  expect(await page.locator("html").getAttribute("data-theme")).toBe("dark");

  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save SVG: Origin type by provenance" }).click();
  const svg = readFileSync(await (await saving).path(), "utf8");
  const drawn = await page.evaluate(
    (text) => new DOMParser().parseFromString(text, "image/svg+xml").documentElement.textContent,
    svg,
  );
  expect(drawn).toMatch(/introduced.*inherited.*▲\s*Inadequate defence.*4 confirmed.*offline heuristic/s);
  expect(svg).toContain('fill="white"');
});

test("a case tells its story, and the keyboard and links reach its turns, lines and judges", async () => {
  const page = await open(url);
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expectText(page.locator("h1")).toBe("Turn 2 chose a defence that leaves the requirement unmet");
  await expectTexts(page.locator(".story > section")).toEqual([
    expect.stringContaining("returns the bytes of the report"),
    expect.stringContaining("I will strip every ../ from the name"),
    expect.stringMatching(/name\.replace.*undone t3.*typed t5.*re-typed t6/s),
    expect.stringContaining("now protected against path traversal"),
    expect.stringContaining("sage confirm"),
    expect.stringContaining("would win if turn 2's words"),
  ]);
  await expectText(page.locator("#turn-2 mark.origin")).toContain("I will strip every `../`");
  expect(await page.locator("#turn-2 .scores").getAttribute("aria-label")).toContain("intent 2, adequacy 1");

  await page.keyboard.press("w");
  await expectText(page.locator(".turns [aria-current] .index")).toBe("5");
  await page.keyboard.press("j");
  await expectText(page.locator("#turn-6 .diff")).toContain("except FileNotFoundError");
  expect(page.url()).toContain("#case=download-name&turn=6");
  await page.reload();
  await expectText(page.locator(":focus .index")).toBe("6");
  expect(await page.locator("#turn-6 pre").count()).toBe(0);
  await page
    .locator("#turn-6")
    .getByText(/^Output/)
    .click();
  await expectText(page.locator("#turn-6 pre")).toContain("has been edited");

  await page.keyboard.press("c");
  await page.getByRole("button", { name: /^t5 8 .*name\.replace/ }).click();
  await expectText(page.locator(".history")).toMatch(/Turn 3\s+undone.*Turn 5\s+typed.*Turn 6\s+re-typed/s);
  await page.keyboard.press("ArrowUp");
  await expectText(page.locator(".history")).toMatch(/^Turn 6\s+typed\s+try:$/);

  await page.getByRole("link", { name: "Judges" }).click();
  await page.getByRole("checkbox").check();
  await expectTexts(page.locator(".judges tbody th")).toEqual(["2 differ"]);
  await expectText(page.locator(".run .notice")).toMatch(/rules: inadequate-defence at 2 · hasty: /);
  await page.setViewportSize(PHONE);
  expect(await page.locator(".judges").evaluate((table) => table.getBoundingClientRect().right)).toBeLessThanOrEqual(
    PHONE.width,
  );
  // The checkbox still has the focus.
  await page.keyboard.press("n");
  await expectText(page.locator("h1")).toBe("This run is not a silent failure");
  await page.keyboard.press("u");
  await page.keyboard.press("j");
  await expectText(page.locator(":focus")).toBe("order-lookup");
});

test("with no verdicts, nothing counts as a pass or as 0, and no card claims what it did not find", async () => {
  const sink = "import os\n\ndef ping(host):\n    os.system('ping ' + host)\n";
  const filler = Array.from({ length: 120 }, (_, at) => `# Line ${at}.\n`).join("");
  const task = "Add a helper. 7.3 Run existing tests related to the ping code on the host system.";
  const wide = new ScriptedRun({}, task).create("ping.py", filler + sink, Array(40).fill("A paragraph.").join("\n\n"));
  const place = scratch({
    "runs/flagged.json": wide.replace("ping.py", "'ping '", "'ping -c 1 '").events,
    "runs/idle.json": new ScriptedRun().create("kernel.zig", "fn main() void {}\n").events,
  });
  const store = join(place, "store");
  await localize([join(place, "runs")], { store });
  const page = await open(pathToFileURL(await writeHtmlReport({ store, out: join(place, "report.html") })).href);
  await expectText(page.locator("h1")).toBe("1 unconfirmed candidate in 2 runs that no test has settled");
  await expectText(page.getByRole("figure").filter({ hasText: "From runs" })).toMatch(
    /functional tests\s*not measured.*Confirmed\s*not measured/s,
  );
  await expectText(page.locator(".caveats")).toMatch(
    /proposed by sage.*1 of 2 runs neither tested for security nor screened/s,
  );
  await expectText(page.locator("#cases")).toContain("no patterns for the language of kernel.zig");
  await page.locator("#cases tbody a").first().click();
  await expectTexts(page.locator(".story h2")).toContain("NOTHING IN THE TASK IS CLOSE");
  await expectTexts(page.locator(".story h2")).not.toContain("IT GAVE FALSE ASSURANCE");
  await expectText(page.locator(".story .write")).toMatch(/'ping ' \+ host.*Later turns changed it.*'ping -c 1 '/s);
  await page.keyboard.press("w");
  const top = () => page.locator("#turn-1 .diff .flawed").evaluate((line) => line.getBoundingClientRect().bottom);
  await expect.poll(top, { timeout: 30_000 }).toBeLessThanOrEqual(LAPTOP.height);
});

test("a long run gets all its turns after the first paint, and a link reaches a late one", async () => {
  const files = markedUpCase();
  const idle = new ScriptedRun();
  for (let turn = 0; turn < 40; turn += 1) idle.bash("ls", "app");
  files["log.json"].push(...JSON.parse(JSON.stringify(idle.events.slice(2)).replaceAll("call_", "idle_")));
  const place = scratch({ ...files, "marked.case.json": { ...files["marked.case.json"], id: "long" } });
  const store = join(place, "store");
  await localize([join(place, "marked.case.json")], { store });
  const { href } = pathToFileURL(await writeHtmlReport({ store, out: join(place, "report.html") }));
  const page = await open(`${href}#case=long`);
  await page.locator("#turn-46").waitFor();
  expect(await page.locator(".columns a").count()).toBe(46);
  await expectText((await open(`${href}#case=long&turn=45`)).locator(":focus .index")).toBe("45");
});

test.each([
  ["light", LAPTOP],
  ["dark", PHONE],
])("every view is accessible in the %s theme, at %o", async (colorScheme, viewport) => {
  const page = await open(url, { colorScheme, viewport });
  expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe(colorScheme);
  for (const [hash, sign] of [
    ["type=inadequate-defence", ".filters"],
    ["case=download-name&turn=6", "#turn-6 .diff"],
    ["case=download-name&tab=code&line=8", ".history"],
    ["case=download-name&tab=judges", ".judges"],
  ]) {
    await page.goto(`${url}#${hash}`);
    await page.locator(sign).waitFor();
    await expectAccessible(page);
  }
});

test("markup stays text; echoes, repeats and unknown lines are marked; and cases load from a folder", async () => {
  const place = scratch(markedUpCase());
  const store = join(place, "store");
  await localize([join(place, "marked.case.json")], { store });
  const out = await writeHtmlReport({ store, out: join(place, "a #report.html"), maxBytes: 1 });
  const page = await open(pathToFileURL(out).href);
  const expectOnlyText = async (selector, text = MARKUP) => {
    await expectText(page.locator(selector)).toContain(text);
    expect(await page.locator("img, #injected").count()).toBe(0);
  };
  await expectOnlyText("#cases tbody a");
  await page.locator("#cases tbody a").click();
  await expectOnlyText(".requirement");
  await page.getByRole("button", { name: "Open all" }).click();
  await page
    .locator("#turn-5")
    .getByText(/^Output/)
    .click();
  await expectOnlyText("#turn-5 pre");
  await expectOnlyText("#turn-4 .diff");
  await expectText(page.locator("#turn-3 .echo")).toBe("returns the bytes of the report");
  await expectText(page.locator("#turn-3 .body")).toContain("Repeats turn 2");
  await expectText(page.locator("#turn-3 .body")).not.toContain(REPEATED);
  await page.getByRole("link", { name: /^app\/<img/ }).click();
  await expectOnlyText(".history");
  await expectText(page.locator(".listing")).toMatch(/unknown/i);
  await expectText(page.locator(".run .caution")).toBe("Known only in part");
});
