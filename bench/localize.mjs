// Times the whole offline `localize` against the floor: reading the same logs and parsing them on one thread.
// usage: node bench/localize.mjs CASES.jsonl|RUN_FOLDER [MEGABYTES]
// The source is varied into that much distinct input (default 337). SAGE_BENCH_DIR keeps the input between runs.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { filesIn, writeVariations } from "./variations.mjs";

const [source, megabytes = 337] = process.argv.slice(2);
const parent = process.env.SAGE_BENCH_DIR ?? mkdtempSync(join(tmpdir(), "sage-bench-"));
const folder = join(parent, `${basename(source)}-${megabytes}`);
const [input, store, list] = ["input", "store", "logs.txt"].map((name) => join(folder, name));
if (!existsSync(list)) {
  writeVariations(source, input, Number(megabytes));
  const logs = filesIn(input).filter((path) => path.endsWith(".json"));
  writeFileSync(list, logs.join("\n"));
}

const PEAK =
  'data:text/javascript,import{isMainThread as m}from"node:worker_threads";m&&process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
const MAIN = "dist/src/cli/main.cjs";
const FLOOR = `const { readFileSync } = require("fs"); for (const path of readFileSync(process.argv[1], "utf8").split("\\n")) JSON.parse(readFileSync(path, "utf8"))`;

function timed(args) {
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

/** A shared machine's speed drifts, so each run is set against the mean of the base just before and just after it. */
function against(base, times, measure) {
  let before = base();
  const runs = Array.from({ length: times }, () => {
    const [run, after] = [measure(), base()];
    const baseSeconds = (before.seconds + after.seconds) / 2;
    before = after;
    return { ...run, baseSeconds, ratio: run.seconds / baseSeconds };
  }).sort((a, b) => a.ratio - b.ratio);
  const { seconds, baseSeconds, ratio, peakMb } = runs[times >> 1];
  const round = (value) => Number(value.toFixed(2));
  return {
    seconds: round(seconds),
    baseSeconds: round(baseSeconds),
    ratio: round(ratio),
    least: round(runs[0].ratio),
    most: round(runs.at(-1).ratio),
    ...(peakMb > 0 && { peakMb }),
  };
}

const times = megabytes > 1000 ? 1 : 5;
const floor = () => timed(["--import", PEAK, "-e", FLOOR, list]);
const localize = () => timed(["--import", PEAK, MAIN, "localize", input, "--store", store, "--json"]);
const fresh = () => rmSync(store, { recursive: true, force: true }) ?? localize();
const bare = () => timed(["-e", ""]);
console.table({
  localize: against(floor, times, fresh),
  unchanged: against(floor, times, localize),
  "--help, against bare Node": against(bare, 15, () => timed([MAIN, "--help"])),
});
if (!process.env.SAGE_BENCH_DIR) rmSync(dirname(folder), { recursive: true });
