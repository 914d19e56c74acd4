import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { localize } from "../../src/localize/localize.ts";
import { expectAccessible, expectText, expectTexts, PHONE, useBrowser } from "../support/browser.ts";
import { MARKUP } from "../support/marked-up-case.ts";
import { BIN, sage, scratch, TRACES } from "../support/sage.ts";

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
  await expectText(page.locator("h1")).toContain("0 silent failures and 1 unconfirmed candidate");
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
  await page.getByLabel("Note").blur();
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
  page.on("response", (response) => response.request().resourceType() === "fetch" && received.push(response.text()));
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
  expect(received).toHaveLength(6);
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
