import { asArray, asObject, asString, parseJson } from "../io/json.ts";
import { readText } from "../io/text.ts";
import type { Case } from "./case.ts";
import { memoByFile } from "./file-memo.ts";

const patchesIn = memoByFile(readPatches);

/** The text of a case's final patch, wherever it is kept. */
export async function patchOf({ patch, patchRecord }: Case): Promise<string | undefined> {
  if (patch) return readText(patch);
  if (!patchRecord) return undefined;
  return (await patchesIn(patchRecord.file)).get(patchRecord.id);
}

async function readPatches(file: string): Promise<Map<unknown, string | undefined>> {
  const records = asArray(parseJson(await readText(file), file)).map(asObject);
  return new Map(records.map(({ instance_id, model_patch }) => [instance_id, asString(model_patch)]));
}

/** Vul4Py writes `[No Patch]` for a run that gave none. */
export function isBlankPatch(text: string): boolean {
  return /^\s*(\[No Patch\])?\s*$/.test(text);
}
