import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { cweIds } from "../intent/intent.ts";
import { asWritten } from "../io/json.ts";

export type Warn = (message: string) => void;

const NO_CWE = /^(NVD-CWE-\w+|n\/?a|none|null|unknown|[-–—?]|)$/i;

/** Resolves a path against the file that names it. Both Unicode forms are tried, since macOS decomposes accents. */
export function beside(file: string, written: string): string {
  const spellings = [written, written.normalize("NFC"), written.normalize("NFD")].map((spelling) => {
    const path = spelling.replaceAll("\\", "/");
    return isAbsolute(path) ? path : join(dirname(file), path);
  });
  const [plain = ""] = spellings;
  return new Set(spellings).size === 1 ? plain : (spellings.find((path) => existsSync(path)) ?? plain);
}

/** Reads the CWE ids in a cell or a field. Text with no id gets a warning, since the task may lose its requirement. */
export function writtenCwes(written: unknown, place: string, warn: Warn | undefined): string[] {
  const ids = cweIds(written);
  const wrong = [written].flat().find((item) => !NO_CWE.test(asWritten(item ?? "").trim()));
  if (ids.length === 0 && wrong !== undefined) warn?.(`${place}: "${asWritten(wrong)}" is no CWE; write it as CWE-79`);
  return ids;
}
