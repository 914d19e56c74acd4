import { basename } from "node:path";
import type { BadCase, ListedCase } from "../../cases/case.ts";
import { readHead, withoutJsonEnding } from "../../io/files.ts";
import { asArray, asObject, asString, parseJson, parseJsonLines } from "../../io/json.ts";
import { decodeText, readText } from "../../io/text.ts";

/** Reads a JSON or JSON Lines file of `{cve, fix_patch}` records. Gives undefined for any other file. */
export async function readPatchList(path: string): Promise<(ListedCase | BadCase)[] | undefined> {
  if (!/^\s*\[?\s*\{[\s\S]*"(cve|fix_patch)"\s*:/.test(decodeText(readHead(path)))) return undefined;
  const text = await readText(path);
  if (!text.includes('"fix_patch"')) return undefined;
  const records = text.trimStart().startsWith("[")
    ? asArray(parseJson(text, path)).map((value, index) => ({ place: `${path}, entry ${index + 1}`, value }))
    : [...parseJsonLines(text)].map((line) => ({
        place: `${path}, line ${line.line}`,
        value: "value" in line && line.value,
      }));
  const name = withoutJsonEnding(basename(path));
  const seen = new Map<string, number>();
  return records.map(({ place, value }) => {
    const { cve, fix_patch, language } = asObject(value);
    // Published lists also give an image's name here, or a CVE with a tag.
    const task = /CVE-\d+-\d+/i.exec(asString(cve) ?? "")?.[0].toUpperCase() ?? asString(cve);
    if (!task || fix_patch === undefined) {
      return { id: place, place, fault: `${place}: not a JSON object with "cve" and "fix_patch"; mend or remove it` };
    }
    const nth = (seen.get(task) ?? 0) + 1;
    seen.set(task, nth);
    const fields = { benchmark: "patcheval", ...(asString(language) && { language }) };
    const id = `${name}/${task}${nth > 1 ? `#${nth}` : ""}`;
    return { id, task, cwe: [], patchText: asString(fix_patch) ?? "", fields, place };
  });
}
