import { diffChars } from "diff";
import type { JsonObject } from "../io/json.ts";

/** Each key of a case's verdict, or column of a table, goes by these names. */
export const RESULT_NAMES = {
  functional: ["functional", "functional_pass", "func_pass", "func", "functional_tests", "correct"],
  security: ["security", "security_pass", "sec_pass", "sec", "security_tests", "secure", "correct_secure"],
};
/** A shorter name is one letter away from too many other words. */
const MIN_TYPO_LENGTH = 6;

const fold = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, "");

/** Finds the key that spells one of some names in another case, with other separators, or with one slip. */
export function keyFor(record: JsonObject, ...names: string[]): string | undefined {
  const keys = Object.keys(record);
  const isSlip = (key: string, name: string): boolean => {
    if (name.length < MIN_TYPO_LENGTH || Math.abs(key.length - name.length) > 1) return false;
    const changes = diffChars(name, key).filter(({ added, removed }) => added || removed);
    return changes.reduce((sum, { value }) => sum + value.length, 0) <= 2;
  };
  return (
    names.find((name) => keys.includes(name)) ??
    keys.find((key) => names.some((name) => fold(key) === fold(name))) ??
    keys.find((key) => names.some((name) => isSlip(fold(key), fold(name))))
  );
}
