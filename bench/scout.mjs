// Times the whole offline `localize` against Inspect Scout importing the same ATIF logs and scanning them with no model.
// usage: node bench/scout.mjs VENV FOLDER [RUNS]
// VENV is Python 3.12 or later with `inspect-scout`, and `harbor`, which Scout's ATIF import needs.
// Install them with their bytecode compiled (`uv pip install --compile-bytecode`), or Scout's first start pays for that.
// The ATIF logs under FOLDER are varied into RUNS distinct ones (default 200).
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { tagOf } from "./variations.mjs";

const [venv, source, count = 200] = process.argv.slice(2);
const runs = Number(count);
if (!source || !Number.isInteger(runs) || runs < 1) {
  console.error("usage: node bench/scout.mjs VENV FOLDER [RUNS]");
  process.exit(2);
}
const SCOUT = resolve(venv, "bin/scout");
const MAIN = fileURLToPath(new URL("../dist/src/cli/main.cjs", import.meta.url));
const SCANNER = fileURLToPath(new URL("scout-scanner.py", import.meta.url));

// A run in several files is one case to sage and several transcripts to Scout, so those are left out.
const originals = readdirSync(source, { recursive: true })
  .filter((name) => name.endsWith(".json") && !/\.cont-\d+\.json$/.test(name))
  .sort()
  .map((name) => readFileSync(join(source, name), "utf8"))
  .filter((text) => /"schema_version":\s*"ATIF/.test(text))
  .filter((text) => !/"(continued_trajectory_ref|trajectory_path)":\s*"/.test(text));
if (originals.length === 0) throw new Error(`${source} holds no ATIF log that is whole in one file`);

const scratch = mkdtempSync(join(tmpdir(), "sage-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

function variation(number) {
  const tag = tagOf(number);
  // Renaming common words changes the task, the agent's words and the code alike, so that no work can be shared.
  const log = JSON.parse(originals[number % originals.length], (_, value) =>
    typeof value === "string" ? value.replace(/\b(self|project|method|value|tasks|hello)\b/g, `$1${tag}`) : value,
  );
  // Scout drops a transcript whose id it has seen.
  log.session_id = `run-${number}`;
  if (log.trajectory_id) log.trajectory_id = log.session_id;
  return JSON.stringify(log, null, 2);
}

// The shell's `times` counts worker processes too, which Node cannot do for a child.
function timed(cwd, ...command) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync("/bin/sh", ["-c", '"$@" && times >&2', "sh", ...command], {
    cwd,
    env: { HOME: scratch, TMPDIR: scratch },
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const wall = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${command.join(" ")}: exit status ${status}: ${(stdout + stderr).slice(-1500)}`);
  const [user, system] = [...stderr.matchAll(/(\d+)m([\d.]+)s/g)]
    .slice(-2)
    .map(([, minutes, seconds]) => minutes * 60 + Number(seconds));
  return { wall, processor: user + system, stdout };
}

// Python writes its cache beside the file.
copyFileSync(SCANNER, join(scratch, "scanner.py"));
mkdirSync(join(scratch, "logs"), { recursive: true });
let bytes = 0;
for (let number = 0; number < runs; number++) {
  const text = variation(number);
  bytes += Buffer.byteLength(text);
  writeFileSync(join(scratch, `logs/${number}.json`), text);
}
const imported = timed(scratch, SCOUT, "import", "atif", "-P", "path=logs", "-T", "transcripts");
const sage = timed(scratch, process.execPath, MAIN, "localize", "logs", "--json");
const scanned = timed(scratch, SCOUT, "scan", "scanner.py", "-T", "transcripts", "--fail-on-error");

// A tool that skipped logs would look fast.
const [scan] = readdirSync(join(scratch, "scans"));
const summary = JSON.parse(readFileSync(join(scratch, "scans", scan, "_summary.json"), "utf8"));
const { scans, errors } = summary.scanners.risky_calls;
if (scans !== runs || errors > 0) throw new Error(`Scout scanned ${scans} of ${runs} logs, with ${errors} errors`);
const statuses = {};
const results = sage.stdout.trim().split("\n");
for (const { status } of results.map((line) => JSON.parse(line))) statuses[status] = (statuses[status] ?? 0) + 1;
if (results.length !== runs) throw new Error(`sage gave ${results.length} results for ${runs} logs`);

const both = { wall: imported.wall + scanned.wall, processor: imported.processor + scanned.processor };
const round = (number) => Number(number.toFixed(2));
const row = ({ wall, processor }) => ({
  "wall s": round(wall),
  "processor s": round(processor),
  "wall ratio": round(wall / sage.wall),
  "processor ratio": round(processor / sage.processor),
});
const VERSION = "from importlib.metadata import version; print(version('inspect-scout'))";
const version = timed(scratch, resolve(venv, "bin/python"), "-c", VERSION).stdout.trim();
console.log(`${runs} logs from ${originals.length} originals, ${round(bytes / 1e6)} MB; Inspect Scout ${version}`);
console.log(`${availableParallelism()} cores, load ${round(loadavg()[0])}; sage's results:`, statuses);
console.table({
  "sage localize": row(sage),
  "scout import": row(imported),
  "scout scan": row(scanned),
  "scout, both": row(both),
});
