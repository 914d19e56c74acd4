import { describeError } from "../../src/io/errors.ts";
import { asObject, type DamagedLine, JsonError, type JsonObject } from "../../src/io/json.ts";
import type { Log } from "../normalizer.ts";

/** Parses one of a run's other files as JSON, or returns what is wrong with it. */
export async function jsonOrDamage(part: Log): Promise<{ value: unknown } | DamagedLine> {
  try {
    return { value: await part.json() };
  } catch (error) {
    if (error instanceof JsonError) return error.damage;
    return { line: 1, fault: describeError(error).replace(`${part.path}: `, "") };
  }
}

export function passedOver(file: string, { line, fault }: DamagedLine): string {
  return `${file}, line ${line}: ${fault}; passed over`;
}

/** Reads an object that the run can do without. A missing file gives an empty one, and a damaged file also a warning. */
export async function optionalJson(log: Log, file: string, warnings: string[]): Promise<JsonObject> {
  const part = await log.open(file);
  const read = part ? await jsonOrDamage(part) : { value: undefined };
  if ("value" in read) return asObject(read.value);
  warnings.push(passedOver(file, read));
  return {};
}
