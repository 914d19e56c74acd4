// Checks the layers of docs/library.md, that no files import each other in a circle, and that no chain of imports
// leads from the judge to an anchor.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript";

/** A folder may load code from its own layer and from earlier ones. Types may come from anywhere. */
const LAYERS = [
  ["io", "text"],
  ["languages", "intent", "models", "sandbox", "queue", "stats"],
  ["trace", "syntax"],
  ["normalizers", "history", "judge"],
  ["cases", "benchmarks", "runs", "confirm", "origin", "store", "record"],
  ["localize"],
  ["study", "report", "review", "why", "worker"],
  ["cli", "index.ts", "public-types.ts"],
];
const layerOf = (file) => LAYERS.findIndex((layer) => layer.includes(file.replace("src/", "").split("/")[0]));

const files = ["src", "normalizers"].flatMap((folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => posix.join(folder, name.replaceAll("\\", "/"))),
);
const importsOf = (file, source) =>
  ts
    .preProcessFile(source)
    .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
    .map(({ fileName }) => posix.join(posix.dirname(file), fileName));
const imports = new Map(files.map((file) => [file, importsOf(file, readFileSync(file, "utf8"))]));

/** For each file that `start` leads to, the file that imports it on a shortest way there. */
function reachedFrom(start) {
  const importers = new Map(imports.get(start).map((file) => [file, start]));
  for (const [file] of importers)
    for (const next of imports.get(file) ?? []) if (!importers.has(next)) importers.set(next, file);
  return importers;
}

const faults = new Set();
for (const file of files) {
  if (layerOf(file) < 0) faults.add(`${file} is in no known folder: add its folder here and to docs/library.md`);
  for (const target of importsOf(file, readFileSync(file, "utf8").replace(/^import type [^;]*;/gm, "")))
    if (layerOf(target) > layerOf(file)) faults.add(`${file} may not load ${target}`);
  const reached = reachedFrom(file);
  if (reached.has(file)) {
    const circle = [reached.get(file)];
    while (circle[0] !== file) circle.unshift(reached.get(circle[0]));
    if (file === circle.toSorted()[0]) faults.add(`a circle of imports: ${circle.join(" → ")}`);
  }
  if (file.startsWith("src/judge/") && reached.has("src/cases/anchor.ts")) faults.add(`${file} can reach the anchor`);
}
if (!imports.has("src/cases/anchor.ts")) faults.add("src/cases/anchor.ts has moved: name its new place in this check");
console.log([...faults].join("\n") || `Import directions hold in ${files.length} files.`);
process.exitCode = faults.size ? 1 : 0;
