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
const MAIN = "dist/src/cli/main.js";
const FLOOR = `const { readFileSync } = require("fs"); for (const path of readFileSync(process.argv[1], "utf8").split("\\n")) JSON.parse(readFileSync(path, "utf8"))`;

function timed(args) {
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(`exit status ${status}: ${stderr.slice(-500)}`);
  return { seconds: (performance.now() - started) / 1000, peakMb: Number(/peak (\d+)/.exec(stderr)?.[1]) >> 10 };
}

function median(times, measure) {
  return Array.from({ length: times }, measure).sort((a, b) => a.seconds - b.seconds)[times >> 1];
}

const times = megabytes > 1000 ? 1 : 3;
const localize = () => timed(["--import", PEAK, MAIN, "localize", input, "--store", store, "--json"]);
const floor = median(3, () => timed(["--import", PEAK, "-e", FLOOR, list]));
const fresh = median(times, () => rmSync(store, { recursive: true, force: true }) ?? localize());
const unchanged = median(times, localize);
const bare = median(15, () => timed(["-e", ""]));
const help = median(15, () => timed([MAIN, "--help"]));

const row = ({ seconds, peakMb }, base) => ({
  seconds: Number(seconds.toFixed(2)),
  ratio: Number((seconds / base.seconds).toFixed(2)),
  ...(peakMb > 0 && { peakMb }),
});
console.table({
  floor: row(floor, floor),
  localize: row(fresh, floor),
  unchanged: row(unchanged, floor),
  "--help, against bare Node": row(help, bare),
});
if (!process.env.SAGE_BENCH_DIR) rmSync(dirname(folder), { recursive: true });
