import { createTwoFilesPatch } from "diff";
import { hintOf, strings, type Task, text } from "../../cases/tasks/task.ts";
import { cweIds } from "../../intent/intent.ts";
import { asArray, asObject, asString, type JsonObject, parseEmbedded } from "../../io/json.ts";

export function taskOfRecord(record: JsonObject): Task | undefined {
  const id = record.cve_id;
  if (typeof id !== "string") return undefined;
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
    // Only PatchEval-Verified's dataset has this field.
    ...(text(record.image_url) && { fields: { release: "verified" } }),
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
