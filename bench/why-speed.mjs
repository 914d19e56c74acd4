// Times `sage why` over 250 of a team's logs, in CPU seconds with git's included, against parsing the same logs.
// usage: node bench/why-speed.mjs CLONE LOGS      after a build; the arguments are those of why-authors.mjs

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { sha256 } from "../dist/src/io/hash.js";

const [clone, source] = process.argv.slice(2, 4).map((path) => resolve(path));
const sample = (items, count) =>
  items
    .map((item) => [sha256(item), item])
    .sort()
    .slice(0, count)
    .map(([, item]) => item);
const top = mkdtempSync(join(tmpdir(), "sage-bench-"));
const logs = join(top, "logs");
mkdirSync(logs);
const names = readdirSync(source, { recursive: true }).filter((name) => name.endsWith("full.jsonl"));
const chosen = sample(names, 250).map((name) => join(source, name));
for (const [at, path] of chosen.entries()) symlinkSync(path, join(logs, `${at}.jsonl`));

const files = execFileSync("git", ["-C", clone, "ls-files", "*.go"], { encoding: "utf8" }).trim().split("\n");
const calls = files.flatMap((path) =>
  readFileSync(join(clone, path), "utf8")
    .split("\n")
    .flatMap((text, at) =>
      /\b(os\.(ReadFile|WriteFile|Open)|exec\.Command)\w*\(/.test(text) ? `${path}:${at + 1}` : [],
    ),
);
const lines = sample(calls, 105);

/** The shell's `times` counts a command's children too. */
function cpu(...args) {
  const script = '"$@" >/dev/null; status=$?; times; exit $status';
  const { status, stdout, stderr } = spawnSync("sh", ["-c", script, "sh", process.execPath, ...args], {
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  return [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, seconds]) => sum + 60 * minutes + Number(seconds),
    0,
  );
}
const why = (store, asked) =>
  cpu(
    "dist/src/cli/main.cjs",
    "why",
    ...asked,
    "--cwe",
    "22",
    "--repo",
    clone,
    "--store",
    join(top, store),
    "--logs",
    logs,
  );

const PARSE = `for (const path of process.argv.slice(1))
  for (const line of require("fs").readFileSync(path, "utf8").split("\\n")) try { JSON.parse(line); } catch {}`;
const parse = cpu("-e", PARSE, ...chosen);
const first = why("one", lines.slice(0, 1));
const next = lines.slice(1, 5).reduce((sum, line) => sum + why("one", [line]) / 4, 0);
const hundred = why("hundred", lines.slice(5));
const hundredNext = why("one", lines.slice(5));
const megabytes = chosen.reduce((sum, path) => sum + statSync(path).size / 1e6, 0);
const figures = {
  ...{ megabytes, parse, first, next, hundred, hundredNext },
  ...{ firstOverParse: first / parse, nextOverFirst: next / first, hundredOverFirst: hundred / first },
};
console.log(JSON.stringify(figures, (_, value) => (typeof value === "number" ? Number(value.toFixed(2)) : value)));
rmSync(top, { recursive: true });
