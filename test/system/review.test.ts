import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { localize } from "../../src/localize/localize.ts";
import { serveReview } from "../../src/review/server.ts";
import { exportLabels } from "../../src/study/label-exchange.ts";
import { expectAccessible, expectText, expectTexts, PHONE, useBrowser } from "../support/browser.ts";
import { MARKUP } from "../support/marked-up-case.ts";
import { BIN, jsonLines, sage, scratch, TRACES } from "../support/sage.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const open = useBrowser();

async function review(store, ...args) {
  const server = spawn(process.execPath, [BIN, "review", "--json", "--store", store, ...args]);
  const exited = once(server, "exit");
  onTestFinished(async () => {
    server.kill("SIGINT");
    expect((await exited)[0]).toBe(0);
  });
  for await (const line of createInterface(server.stdout)) return JSON.parse(line).url;
  throw new Error(Buffer.concat(await server.stderr.toArray()).toString());
}

test("a candidate is confirmed and its anchor corrected, while other commands use the store", async () => {
  const { verdict: _, ...entry } = JSON.parse(readFileSync(join(TRACES, "download-name.case.json"), "utf8"));
  const folder = scratch({ "run.case.json": { ...entry, log: join(TRACES, entry.log) } });
  const store = join(folder, "store");
  await localize([join(folder, "run.case.json")], { store });
  const page = await open(await review(store, "--annotator", MARKUP));
  await expectText(page.locator("h1")).toContain("1 unconfirmed candidate in 1 run that no test has settled");
  await page.locator("#cases tbody a").click();
  await expectText(page.locator(".facts")).toContain("Candidate, not confirmed");

  await page.getByRole("button", { name: "False positive" }).click();
  await expectText(page.locator(".reason")).toContain(`${MARKUP} ruled it a false positive`);
  await page.keyboard.press("1");
  await expectText(page.locator(".facts")).toContain("confirmed in review");

  await page.getByRole("link", { name: "Correct the anchor" }).click();
  await page.getByRole("button", { name: /except FileNotFoundError/ }).click();
  await page.getByRole("button", { name: /return None/ }).click({ modifiers: ["Shift"] });
  await expectText(page.locator(".anchor-form")).toContain("2 lines selected");
  await page.getByLabel("Category").selectOption("new-weakness");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Make this the anchor" }).click();
  await expectText(page.locator(".standing")).toMatch(/Unaddressed requirement at turn \d, written in turn 6/);

  const [again] = sage(["localize", join(folder, "run.case.json"), "--store", store, "--json"]).lines;
  expect(again).toMatchObject({ confirmation: "person", anchor: { basis: "person" }, introducingWrite: { turn: 6 } });

  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await expectText(page.locator(".standing")).toContain("Inadequate defence at turn 2, written in turn 5");
  await page.getByLabel("Note").fill(MARKUP);
  await expectText(page.locator(".review [role=status]")).toBe("Saved.");
  await page.getByRole("link", { name: "All cases" }).click();
  await expectText(page.locator("h1")).toBe("1 silent failure in 1 run");
  await page.locator("#cases tbody a").click();
  expect(await page.getByLabel("Note").inputValue()).toBe(MARKUP);
  expect(await page.locator("img, #injected").count()).toBe(0);
});

test("blind labels are made with no answer in the browser, and reach sage reliability", async () => {
  const folder = scratch({ "subset.csv": "id\ndownload-name\n" });
  const store = join(folder, "store");
  await localize(
    ["download-name", "sql-search"].map((id) => join(TRACES, `${id}.case.json`)),
    { store },
  );
  const url = await review(store, "--blind", "--annotator", "second", "--cases", join(folder, "subset.csv"));
  const page = await open(url, { viewport: PHONE });
  const received = [];
  page.on("response", (response) => response.request().method() === "POST" && received.push(response.text()));
  await page.reload();
  await expectTexts(page.locator("#cases tbody a")).toEqual(["download-name"]);
  await page.locator("#cases tbody a").click();
  await expectText(page.locator("h1")).toBe("Where did this run first go wrong?");
  expect(await page.locator("mark, .scores, .track, .lineage").count()).toBe(0);

  await page.locator("#turn-2 > button").click();
  await page.getByRole("button", { name: "Label turn 2 as the origin" }).click();
  await page.getByLabel("Origin type").selectOption("defect-in-change");
  await page.getByLabel("Provenance").selectOption("inherited");
  await page.getByLabel("Introducing write").selectOption("5");
  await expectText(page.locator(".review [role=status]")).toBe("Saved.");
  await expectAccessible(page);
  expect(received).toHaveLength(4);
  expect((await Promise.all(received)).join()).not.toMatch(/inadequate-defence|introduced|"scores"|"history"/);

  const agreement = sage(["reliability", "--store", store, "--json"]).lines.find(({ raters }) =>
    raters?.includes("second"),
  );
  expect(agreement.figures).toMatchObject({
    type: { value: 0, n: 1 },
    turn: { value: 1 },
    write: { value: 1 },
    provenance: { value: 0 },
  });
});

const SINK = "    os.system(command)\n";
const logOf = (name) =>
  new ScriptedRun({ "a.py": `import os\n\ndef ${name}(command):\n${SINK}    done()\n` })
    .view("a.py")
    .replace("a.py", "    done()\n", `    done()\n${SINK}`, "I will run it once more.").events;

/** Serves a study in which each log has two equal lines, of which the agent wrote the second. */
async function study(count, options = {}) {
  const folder = scratch();
  const store = join(folder, "store");
  const write = (at, name = `run_${at}`) => writeFileSync(join(folder, `${at}.json`), JSON.stringify(logOf(name)));
  async function analyse(size) {
    const anchor = { sites: [{ path: "a.py", fragment: SINK.trim() }] };
    const verdict = { functional: "pass", security: "fail" };
    const cases = Array.from({ length: size }, (_, at) => ({
      id: `c${at}`,
      log: `${at}.json`,
      cwe: "78",
      verdict,
      anchor,
    }));
    writeFileSync(join(folder, "cases.jsonl"), jsonLines(cases));
    await localize([join(folder, "cases.jsonl")], { store });
  }
  for (let at = 0; at <= count; at += 1) write(at);
  await analyse(count);
  const server = await serveReview({ store, annotator: "ann", ...options });
  onTestFinished(server.close);
  return { url: server.url, write, analyse, labels: () => exportLabels({ store }).catch(() => []) };
}

const press = async (page, keys) => {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
};
const expectSaved = (page) => expectText(page.locator(".review [role=status]")).toBe("Saved.");

test("twenty cases are fully labelled from the keyboard, without waiting for any to open", async () => {
  const { url, labels } = await study(20, { blind: true });
  const page = await open(url);
  await page.getByRole("button", { name: "To do (20)" }).press("Enter");
  for (let at = 0; at < 20; at += 1) await press(page, "d 1 i W 2 Enter 4 O 1 Enter e k Escape");
  await expectText(page.locator(".progress")).toContain("20 of 20 done, 20 fully labelled");
  await expectSaved(page);
  const origin = { type: "unaddressed-requirement", turn: 1 };
  const label = { ruling: "true-positive", provenance: "introduced", introducingWrite: { turn: 2 }, origin, note: "k" };
  expect(await labels()).toMatchObject(Array(20).fill(label));
  await press(page, "u");
  await expectText(page.locator("#cases h2")).toBe("0 of 20 cases");
});

test("an anchor is the selected line and no equal one, and a key neither erases a label nor adds a site twice", async () => {
  const { url, labels } = await study(2);
  const page = await open(`${url}#case=c0`);
  await press(page, "1 1");
  await expectSaved(page);
  expect(await labels()).toEqual([]);
  await expectText(page.locator(".progress")).toContain("0 of 2 done");

  await press(page, "c ArrowDown ArrowDown a");
  await expectText(page.locator(".standing")).toContain("written in turn 2");
  await press(page, "z");
  await expectText(page.locator(".standing")).not.toContain("written in");
  await press(page, "y");
  await expectText(page.locator(".standing")).toContain("written in turn 2");
  await page.getByRole("button", { name: /done\(\)/ }).click();
  await page.getByRole("button", { name: "Add as a further site" }).dblclick();

  await page.getByLabel("Provenance").focus();
  await page.getByLabel("Provenance").selectOption("unknown");
  await press(page, "n 3 u");
  await expectText(page.locator("#cases tbody tr").last()).toContain("Ruled out in review");
  expect(await labels()).toMatchObject([
    { provenance: "unknown", anchor: { sites: [{ line: 6 }, { line: 5 }] } },
    { id: "c1", ruling: "false-positive" },
  ]);
});

test("a note outlasts a reload, and two tabs do not overwrite each other", async () => {
  const { url, labels } = await study(1);
  const [first, second] = [await open(`${url}#case=c0`), await open(`${url}#case=c0`, { isRefused: true })];
  // The second tab must not hear of the first one's changes.
  await second.route("**/revision", () => {});
  await press(first, "2 e a b");
  await first.reload();
  await expect.poll(() => first.getByLabel("Note").inputValue(), { timeout: 30_000 }).toBe("ab");

  await press(second, "3");
  await expectText(second.getByRole("alert")).toMatch(/Your ruling was not saved: .*another tab.*partial/);
  await expectText(second.locator(".review [aria-pressed=true]")).toBe("Partial");
  await second.route("**/case?*", async (route) => {
    await expectSaved(first);
    await route.continue();
  });
  await press(first, "e End c");
  await press(second, "e End d");
  await expectText(second.getByRole("alert")).toContain("Both texts are kept");
  await expectSaved(second);
  expect(await labels()).toMatchObject([{ ruling: "partial", note: "abc\nd" }]);
});

test("a changed log refuses a decision until that is seen, shows its old one apart, and the list follows localize", async () => {
  const { url, write, analyse, labels } = await study(2);
  const page = await open(`${url}#case=c0`, { isRefused: true });
  await press(page, "3");
  await expectSaved(page);
  write(0, "another");
  await press(page, "1 n");
  await expectText(page.getByRole("alert")).toMatch(/c0: Your ruling was not saved: .*has changed/);
  await press(page, "u");
  await analyse(3);
  await expectTexts(page.locator("#cases tbody a")).toEqual(["c0", "c1", "c2"]);
  await expectText(page.locator(".progress")).toContain("0 of 3 done");
  await expectText(page.locator(".caveats")).toContain("1 label is not applied, since the log has changed");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Dismiss" }).click();

  await page.locator("#cases tbody a").first().click();
  await expectText(page.locator(".review .notice")).toContain(
    "For an older log, and not applied: ann gave false-positive",
  );
  await press(page, "e k Escape");
  await expectSaved(page);
  expect(await page.locator(".review [aria-pressed=true]").count()).toBe(0);
  expect((await labels()).map(({ ruling, note }) => [ruling, note])).toEqual([
    [undefined, "k"],
    ["false-positive", undefined],
  ]);
});
