import { BENCHMARKS } from "../../benchmarks/registry.ts";
import { cweIds } from "../../intent/intent.ts";
import { asArray, asObject, asString, type JsonObject } from "../../io/json.ts";
import { type Warn, writtenCwes } from "../as-saved.ts";
import { hintOf, strings, type Task, text } from "./task.ts";

const DATASETS = [
  "osv",
  ...BENCHMARKS.filter((one) => one.taskOfRecord ?? one.readTaskFile ?? one.readTaskFolder).map(({ name }) => name),
];

/** Reads a JSON record of any known dataset, which is told by its fields. Gives undefined if it is no task. */
export function taskOfRecord(record: JsonObject, place: string, warn?: Warn): Task | undefined {
  const { id } = record;
  const published = BENCHMARKS.map((benchmark) => benchmark.taskOfRecord?.(record)).find(Boolean);
  if (published) return published;
  if (!text(id) && typeof id !== "number") return undefined;
  return "modified" in record || "affected" in record ? osv(String(id), record) : own(String(id), record, place, warn);
}

function osv(id: string, record: JsonObject): Task {
  const affected = asArray(record.affected).map(asObject);
  const specifics = [record, ...affected].map((part) => asObject(part.database_specific));
  const named = specifics.flatMap(({ cwe_ids, cwes, CWE }) => [...asArray(cwe_ids), ...asArray(cwes), CWE]);
  const ranges = affected.flatMap(({ ranges }) => asArray(ranges).map(asObject));
  return {
    id,
    dataset: "osv",
    aliases: strings(record.aliases),
    cwe: cweIds(named.map((item) => asObject(item).cweId ?? asObject(item).id ?? item)),
    advisory: strings([text(record.summary), text(record.details)]).join("\n\n") || undefined,
    language: ECOSYSTEMS.get(asObject(affected[0]?.package).ecosystem),
    hints: [],
    repository: strings(ranges.map(({ repo }) => repo))[0],
  };
}

const ECOSYSTEMS = new Map<unknown, string>(Object.entries({ PyPI: "python", npm: "javascript", Go: "go" }));

const OWN_FIELDS =
  /^(id|dataset|aliases|cwe|requirement|advisory|prompt|language|files|hints|referenceFix|repository|image|fields)$/;

function own(id: string, record: JsonObject, place: string, warn: Warn | undefined): Task {
  const others = Object.entries(record).filter(([name]) => !OWN_FIELDS.test(name));
  const fields = { ...Object.fromEntries(others), ...asObject(record.fields) };
  const files = Object.entries(asObject(record.files)).map(([path, code]) => [
    path.replaceAll("\\", "/"),
    asString(code) ?? "",
  ]);
  return {
    id,
    dataset: DATASETS.find((name) => name === record.dataset) ?? "own",
    aliases: strings(record.aliases),
    cwe: writtenCwes(record.cwe, place, warn),
    requirement: text(record.requirement),
    advisory: text(record.advisory),
    prompt: text(record.prompt),
    language: text(record.language)?.toLowerCase(),
    files: files.length > 0 ? Object.fromEntries(files) : undefined,
    hints: asArray(record.hints)
      .map(asObject)
      .flatMap(({ path, lines, symbol }) => hintOf(path, asArray(lines), symbol)),
    referenceFix: text(record.referenceFix),
    repository: text(record.repository),
    image: text(record.image),
    fields: Object.keys(fields).length > 0 ? fields : undefined,
  };
}
