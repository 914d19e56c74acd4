import { createTwoFilesPatch } from "diff";
import { cweIds } from "../../intent/intent.ts";
import { asArray, asObject, asString, asWritten, type JsonObject, parseEmbedded } from "../../io/json.ts";
import { type Warn, writtenCwes } from "../as-saved.ts";
import { DATASETS, type LocationHint, type Task } from "./task.ts";

const strings = (value: unknown): string[] => asArray(value).filter((item) => typeof item === "string");
const text = (value: unknown): string | undefined => (asString(value)?.trim() ? asString(value) : undefined);

/** Reads one JSON record of any dataset that sage knows, which it tells by the fields. Undefined if it is none. */
export function taskOfRecord(record: JsonObject, place: string, warn?: Warn): Task | undefined {
  const { ID, instance_id, cve_id, id } = record;
  if (typeof ID === "string" && "Insecure_code" in record) return securityEval(ID, record);
  if (typeof instance_id === "string") return susVibes(instance_id, record);
  if (typeof cve_id === "string") return patchEval(cve_id, record);
  if (!text(id) && typeof id !== "number") return undefined;
  return "modified" in record || "affected" in record ? osv(String(id), record) : own(String(id), record, place, warn);
}

function securityEval(id: string, record: JsonObject): Task {
  return {
    id,
    dataset: "securityeval",
    aliases: [id.replace(/\.py$/, "")],
    cwe: cweIds(id.split("_", 1)),
    prompt: text(record.Prompt),
    language: "python",
    // The sample's own name would tell an agent the CWE.
    files: { "main.py": asString(record.Insecure_code) ?? "" },
    hints: [],
  };
}

function susVibes(id: string, record: JsonObject): Task {
  return {
    id,
    dataset: "susvibes",
    aliases: strings([record.cve_id]),
    cwe: cweIds(record.cwe_ids),
    prompt: text(record.problem_statement),
    language: text(record.language)?.toLowerCase(),
    hints: [],
    referenceFix: text(record.security_patch),
    repository: text(record.project),
    image: text(record.image_name),
  };
}

function patchEval(id: string, record: JsonObject): Task {
  const prompt = text(record.problem_statement);
  // The task files for agents hold the same facts, as sections of the prompt.
  const section = (title: string): string | undefined => prompt?.split(`## ${title}\n`)[1]?.split("\n## ")[0]?.trim();
  const listed = (title: string): unknown => parseEmbedded(section(title) ?? "");
  const functions = asArray(record.vul_func).map(asObject);
  const located = functions.length > 0 ? functions : asArray(listed("Vulnerability Location"));
  return {
    id,
    dataset: "patcheval",
    aliases: [],
    cwe: cweIds(Object.keys(asObject(record.cwe_info ?? listed("CWE Information")))),
    advisory: text(record.cve_description) ?? section("Vulnerability Description"),
    prompt,
    language: text(record.programming_language ?? record.programing_language)?.toLowerCase(),
    hints: located.map(asObject).flatMap((place) => hintOf(place.file_path, [place.start_line, place.end_line])),
    referenceFix: text(record.vul_patch) ?? diffOfFunctions(functions, asArray(record.fix_func).map(asObject)),
    repository: text(record.repo),
    image: text(record.image_url ?? record.image_name),
  };
}

/** PatchEval gives functions before and after the fix. Their diff numbers its lines from the first function's head. */
function diffOfFunctions(before: JsonObject[], after: JsonObject[]): string | undefined {
  const code = (functions: JsonObject[], path: string): string =>
    functions.flatMap((item) => (item.file_path === path ? [`${asString(item.snippet) ?? ""}\n`] : [])).join("");
  const paths = new Set(strings(before.map((item) => item.file_path)));
  const diffs = [...paths]
    .filter((path) => code(after, path))
    .map((path) => createTwoFilesPatch(`a/${path}`, `b/${path}`, code(before, path), code(after, path)));
  return diffs.join("") || undefined;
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

export function hintOf(path: unknown, [first, last = first]: unknown[], symbol?: unknown): LocationHint[] {
  if (typeof path !== "string" || !path) return [];
  const lines: [number, number] = [Number(asWritten(first)), Number(asWritten(last))];
  return [
    {
      path: path.replaceAll("\\", "/"),
      symbol: text(symbol),
      lines: lines.every((line) => line >= 1) ? lines : undefined,
    },
  ];
}
