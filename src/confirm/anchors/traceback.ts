import { inAnyLanguage, languageOf } from "../../languages/registry.ts";
import { isSamePath } from "../../trace/paths.ts";
import type { Candidate } from "./relevance.ts";

const FRAME = inAnyLanguage(({ stackTrace }) => stackTrace?.frames, "g");

/** The statement nearest to the failure among those that a failed test's traceback runs through. */
export function inTraceback(traceback: string, ranked: readonly Candidate[]): Candidate | undefined {
  const frames = [...traceback.matchAll(FRAME)].map((frame) => {
    const [path = "", line, name] = frame.slice(1).filter(Boolean);
    return { path, line: Number(line) - 1, name };
  });
  if (frames.some(({ path }) => languageOf(path)?.stackTrace?.isInnermostLast)) frames.reverse();
  for (const { path, line, name } of frames) {
    const fitting = ranked.filter(({ block }) => isSamePath(block.file.path, path) && (!name || block.name === name));
    const atLine = fitting.find(({ statement }) => statement.first <= line && line <= statement.last);
    // The number is no use in a file whose lines the log does not number, but the function's name still is.
    const found = atLine ?? (name ? fitting[0] : undefined);
    if (found) return found;
  }
  return undefined;
}
