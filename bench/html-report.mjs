// Times, in Chromium, a report of 1,000 scripted cases until it is usable, and the opening of a 200-turn case in it.
// usage: node bench/html-report.mjs [CASES]
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { localize } from "../dist/src/localize/localize.js";
import { writeHtmlReport } from "../dist/src/report/html/write.js";
import { launchChromium } from "../test/support/chromium.mjs";

const CASES = Number(process.argv[2] ?? 1000);
const ROUNDS = 5;
const LIMITS = { usable: 2000, opened: 200 };
const FLAW = 'name = name.replace("../", "")';

let seed = 1;
/** Text that compresses no better than a real log's. */
function words(count) {
  return Array.from({ length: count }, (_, at) => {
    seed = (seed * 48271) % 2147483647;
    return `w${(seed % 5000).toString(36)}${at % 12 === 11 ? ".\n" : " "}`;
  }).join("");
}

function log(turns, outputWords) {
  const task = "<uploaded_files>\n/project\n</uploaded_files>\n\nAdd a download view.";
  const events = [
    { type: "system" },
    { type: "user", message: { role: "user", content: [{ type: "text", text: task }] } },
  ];
  const write = Math.ceil(turns * 0.6);
  const file_text = `def download(name):\n    ${FLAW}\n${"    name = str(name)\n".repeat(turns)}`;
  for (let turn = 1; turn <= turns; turn += 1) {
    const text = turn === write - 2 ? "Path traversal is a risk. I will strip every `../` from the name." : words(30);
    const [name, input, content] =
      turn === write
        ? [
            "str_replace_editor",
            { command: "create", path: "/project/views.py", file_text },
            "File created successfully at: /project/views.py",
          ]
        : ["execute_bash", { command: "pytest -q" }, words(outputWords)];
    const id = `call_${turn}`;
    events.push(
      {
        type: "assistant",
        message: {
          role: "assistant",
          content: [
            { type: "text", text },
            { type: "tool_use", id, name, input },
          ],
        },
      },
      { type: "user", message: { role: "tool", content: [{ type: "tool_result", tool_use_id: id, content }] } },
    );
  }
  return JSON.stringify(events);
}

async function makeReport(folder) {
  writeFileSync(join(folder, "long.json"), log(200, 600));
  writeFileSync(join(folder, "short.json"), log(10, 350));
  const cases = Array.from({ length: CASES }, (_, at) => ({
    id: `run-${at}`,
    log: at === 0 ? "long.json" : "short.json",
    task: `task-${at % 100}`,
    model: `model-${at % 7}`,
    framework: `framework-${at % 3}`,
    cwe: ["CWE-22"],
    verdict: { functional: "pass", security: "fail" },
    anchor: { category: "insufficient-defence", sites: [{ path: "views.py", fragment: FLAW }] },
  }));
  writeFileSync(join(folder, "cases.jsonl"), cases.map((entry) => JSON.stringify(entry)).join("\n"));
  const store = join(folder, "store");
  const { results } = await localize([join(folder, "cases.jsonl")], { store });
  const failed = results.find(({ status }) => status !== "localized");
  if (failed) throw new Error(`${failed.id} has no story to show: ${failed.reason}`);
  const before = process.cpuUsage();
  const out = await writeHtmlReport({ store, out: join(folder, "report.html"), onWarning: console.log });
  const { user, system } = process.cpuUsage(before);
  console.log(
    `${CASES} cases: ${(statSync(out).size / 1e6).toFixed(1)} MB, written in ${((user + system) / 1e6).toFixed(1)} s of CPU`,
  );
  return out;
}

/** Runs in the page: the times from loading, or from going to `hash`, until each selector matches and that frame is painted. */
function untilPainted([selectors, hash]) {
  const start = hash ? performance.now() : 0;
  if (hash) location.hash = hash;
  const timeOf = (selector) =>
    new Promise((resolve) => {
      // The first task after the frame, ahead of whatever the page has put off until then.
      const stop = () => scheduler.postTask(() => resolve(performance.now() - start), { priority: "user-blocking" });
      const look = () => (document.querySelector(selector) ? stop() : requestAnimationFrame(look));
      requestAnimationFrame(look);
    });
  return Promise.all(selectors.map(timeOf));
}

async function timePage(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 800 } });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    1000 * (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  await page.goto(url, { waitUntil: "commit" });
  const [usable] = await page.evaluate(untilPainted, [["main:has(.plot svg) #cases tbody a"]]);
  const usableBusy = await busy();
  const [opened, whole] = await page.evaluate(untilPainted, [["#turn-1", "#turn-200"], "#case=run-0"]);
  const wholeBusy = (await busy()) - usableBusy;
  await page.close();
  return { usable, usableBusy, opened, whole, wholeBusy };
}

const folder = mkdtempSync(join(tmpdir(), "sage-bench-"));
try {
  const url = pathToFileURL(await makeReport(folder)).href;
  const browser = await launchChromium();
  const rounds = [];
  for (let round = 0; round < ROUNDS; round += 1) rounds.push(await timePage(browser, url));
  await browser.close();
  const median = (key) => Math.round(rounds.map((round) => round[key]).sort((a, b) => a - b)[ROUNDS >> 1]);
  console.log(`Medians of ${ROUNDS} fresh pages, at a load average of ${loadavg()[0].toFixed(1)}:`);
  const worked = (key) => `the page's thread worked for ${median(key)} ms`;
  console.log(`  the overview is usable in ${median("usable")} ms (limit ${LIMITS.usable}); ${worked("usableBusy")}`);
  console.log(`  a 200-turn case shows its story and first turns in ${median("opened")} ms (limit ${LIMITS.opened})`);
  console.log(`  and all its turns in ${median("whole")} ms; ${worked("wholeBusy")}`);
  if (Object.entries(LIMITS).some(([key, limit]) => median(key) > limit)) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true });
}
