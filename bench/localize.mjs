// Times the offline `localize` on real logs against the floor: reading the same logs and parsing them on one thread.
// usage: node bench/localize.mjs [--against MAIN] [--megabytes N] FOLDER...
// Each folder holds logs that end in .json, with their case file or their benchmark's layout. They are copied, not changed.
// --against also times a first run of another build's dist/src/cli/main.cjs.
// --megabytes varies the first folder's logs into that much input, to show how time and memory grow.
import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { discover } from "../dist/src/runs/discover.js";
import { readFound } from "../dist/src/runs/read.js";
import { writeVariations } from "./variations.mjs";
import { workOut } from "./work-out.mjs";

const text = { type: "string" };
const { values, positionals } = parseArgs({ allowPositionals: true, options: { against: text, megabytes: text } });
const top = mkdtempSync(join(tmpdir(), "sage-bench-"));
const [input, store, list] = ["input", "store", "logs.txt"].map((name) => join(top, name));
if (values.megabytes) writeVariations(positionals[0], input, Number(values.megabytes));
else for (const [at, folder] of positionals.entries()) cpSync(folder, join(input, `${at}`), { recursive: true });
const found = await discover([input]);
const logs = [...new Set([...found.cases.flatMap(({ log }) => log ?? []), ...found.logs])];
writeFileSync(list, logs.join("\n"));

const PEAK =
  'data:text/javascript,import{isMainThread as m}from"node:worker_threads";m&&process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
const MAIN = "dist/src/cli/main.cjs";
const FLOOR = `const { readFileSync } = require("fs"); for (const path of readFileSync(process.argv[1], "utf8").split("\\n")) JSON.parse(readFileSync(path, "utf8"))`;
const ROUNDS = values.megabytes ? 1 : 3;

function timed(...args) {
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, {
    // Variables such as NODE_EXTRA_CA_CERTS slow every start of Node, and would flatter the ratios.
    env: {},
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(`exit status ${status}: ${stderr.slice(-500)}`);
  return { seconds: (performance.now() - started) / 1000, peakMb: Number(/peak (\d+)/.exec(stderr)?.[1]) >> 10 };
}

const localize = (main = MAIN) => timed("--import", PEAK, main, "localize", input, "--store", store, "--json");
const first = (main) => rmSync(store, { recursive: true, force: true }) ?? localize(main);
const someLog = (round) => logs[((round + 1) * logs.length) >> 2];
// A shared machine's speed drifts, so every round takes each measure in turn.
const MEASURES = {
  floor: () => timed("--import", PEAK, "-e", FLOOR, list),
  ...(values.against && { "first run of the other build": () => first(values.against) }),
  "first run": () => first(),
  "nothing changed": () => localize(),
  "one log changed": (round) => appendFileSync(someLog(round), "\n") ?? localize(),
  "one log added": (round) =>
    writeFileSync(join(input, `added-${round}.json`), `${readFileSync(someLog(round), "utf8")} `) ?? localize(),
  "bare Node": () => timed("-e", ""),
  "--help": () => timed(MAIN, "--help"),
};
const rounds = Array.from({ length: ROUNDS }, (_, round) =>
  Object.fromEntries(Object.entries(MEASURES).map(([name, measure]) => [name, measure(round)])),
);
const median = (of) =>
  Number(
    rounds
      .map(of)
      .toSorted((a, b) => a - b)
      [ROUNDS >> 1].toFixed(3),
  );
const rowOf = (name) => ({
  seconds: median((round) => round[name].seconds),
  floors: median((round) => round[name].seconds / round.floor.seconds),
  "of the first run": median((round) => round[name].seconds / round["first run"].seconds),
  peakMb: median((round) => round[name].peakMb),
});
console.log(`${logs.length} logs, ${Math.round(logs.reduce((sum, log) => sum + statSync(log).size, 0) / 1e6)} MB`);
console.table(Object.fromEntries(Object.keys(MEASURES).map((name) => [name, rowOf(name)])));

if (!values.megabytes) {
  const times = [];
  let started = performance.now();
  for await (const run of readFound(found)) {
    await workOut(run);
    times.push({ log: run.case.id, seconds: Number(((performance.now() - started) / 1000).toFixed(2)) });
    started = performance.now();
  }
  console.log("The slowest logs, from reading to result, in one process:");
  console.table(times.toSorted((a, b) => b.seconds - a.seconds).slice(0, 3));
}
rmSync(top, { recursive: true });
