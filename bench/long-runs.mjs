// Times one long run against a tenth of it: in turns, and in writes to one file. Both should cost about ten times as much.
// It then times the replay of edits to files of extreme shapes.
// usage: node bench/long-runs.mjs
import { replay } from "../dist/src/history/replay.js";
import { rowsOf } from "../dist/src/store/rows.js";
import { loadParser } from "../dist/src/syntax/parser.js";
import { TraceBuilder } from "../dist/src/trace/builder.js";
import { workOut } from "./work-out.mjs";

const LINES = 300;
const line = (at, version) => `    setting_${at} = compute(${at}, version_${version})`;
const anchor = {
  basis: "given",
  category: "absent-defence",
  sites: [{ path: "app.py", symbol: "run", fragment: "os.system(command)" }],
};

/** A scripted run in which every `every`-th turn rewrites one line, and the last one writes the flaw. */
function scripted(turns, every) {
  const builder = new TraceBuilder({ source: "scripted", format: "sage", task: "Run the command." });
  const versions = Array(LINES).fill(0);
  const lines = ["def run(command):", ...versions.map((version, at) => line(at, version)), "    pass", ""];
  builder.turn({}, { operations: [{ kind: "sight", path: "app.py", window: { start: 1, lines, reachesEnd: true } }] });
  for (let turn = 1; turn < turns; turn += 1) {
    const at = (turn * 7) % LINES;
    const edit = () => ({
      kind: "replace",
      path: "app.py",
      old: line(at, versions[at]),
      new: line(at, ++versions[at]),
    });
    const operation =
      turn % every === 0 ? edit() : { kind: "shell", command: `pytest -q -k case_${turn}`, call: 0, persistent: true };
    const text = `Step ${turn} is next. I will pass setting ${turn} to the shell command, and keep its result.`;
    builder.turn({}, { text, calls: [{ name: "bash", input: {}, result: `${turn} passed` }], operations: [operation] });
  }
  builder.turn(
    {},
    { operations: [{ kind: "replace", path: "app.py", old: "    pass", new: "    os.system(command)" }] },
  );
  const entry = {
    id: "long",
    cwe: ["CWE-78"],
    verdict: { functional: "pass", security: "fail" },
    anchor,
    fields: {},
    place: "",
  };
  return { case: entry, trace: builder.finish(), logHash: "" };
}

async function milliseconds(run) {
  const times = [];
  for (let round = 0; round < 7; round += 1) {
    const started = performance.now();
    const record = await workOut(run);
    rowsOf(record);
    times.push(performance.now() - started);
    if (record.result.status !== "localized") throw new Error(record.result.reason);
  }
  return Math.min(...times);
}

const rows = {};
for (const [name, turns, every] of [
  ["2,000 turns", 2000, 10],
  ["1,000 writes", 1000, 1],
]) {
  const [whole, tenth] = [await milliseconds(scripted(turns, every)), await milliseconds(scripted(turns / 10, every))];
  rows[name] = { ms: Math.round(whole), "a tenth, ms": Math.round(tenth), ratio: Number((whole / tenth).toFixed(1)) };
}
console.table(rows);

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const shell = (command) => ({ kind: "shell", command, output: "", exitCode: 0, persistent: false });
const put = (text) => ({ kind: "put", path: "a.js", text });
const replace = (old, typed, all) => ({ kind: "replace", path: "a.js", old, new: typed, all });
const python = (old, typed) =>
  shell(`python -c 't = open("a.js").read()\nopen("a.js", "w").write(t.replace("${old}", "${typed}"))'`);
const minified = put(times(24_000, (at) => `var a${at}=f(${at},"x");`).join(""));
const file = (name) => put(times(20_000, (at) => `${name}_${at}();\n`).join(""));
const windows = times(100, (at) => ({
  kind: "sight",
  path: "a.js",
  window: { start: at * 10_000 + 1, lines: [`call(a${at});`] },
}));
const parsePython = await loadParser("python");
const shapes = {};
for (const [name, operations] of Object.entries({
  "0.6 MB line, 100 edits": [minified, ...times(100, (at) => replace(`a${at}=f`, `a${at}=g`))],
  "0.6 MB line, every match": [minified, replace("=f", "=g", true), shell("sed -i s/=g/=h/g a.js"), python("=h", "=i")],
  "1,000,000 lines in windows, 20 seds": [...windows, ...times(20, (at) => shell(`sed -i 's/a${at})/b)/' a.js`))],
  "1,000,000 lines in windows, 100 edits": [...windows, ...times(100, (at) => replace(`(a${at})`, "(b)"))],
  "20,000 lines, 500 edits": [file("old"), ...times(500, (at) => replace(`old_${at}(`, `new_${at}(`))],
  "20,000 lines, nothing in common": [file("old"), file("new")],
  "a slow pattern, 5 times": [put("a".repeat(60)), ...times(5, () => shell("sed -i -E 's/(a+)+b/c/' a.js"))],
})) {
  const builder = new TraceBuilder({ source: "scripted", format: "sage" });
  for (const operation of operations) builder.turn({}, { operations: [operation] });
  const started = process.cpuUsage();
  replay(builder.finish(), { parsePython });
  const { user, system } = process.cpuUsage(started);
  shapes[name] = { "CPU ms": Math.round((user + system) / 1000) };
}
console.table(shapes);
