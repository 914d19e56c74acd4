import { SageError } from "../../src/io/errors.ts";
import { asObject } from "../../src/io/json.ts";
import { TraceBuilder } from "../../src/trace/builder.ts";
import { TRACE_VERSION, type Trace } from "../../src/trace/trace.ts";
import { runsByDocument } from "../log/documents.ts";
import { hasKey } from "../log/heads.ts";
import type { Normalizer } from "../normalizer.ts";

/** Reads sage's own traces: one as a JSON file, or several as the JSON Lines that `sage normalize` prints. */
export const canonical: Normalizer = {
  format: "sage",
  title: "sage traces",
  recognises: ({ head }) =>
    /^\s*\{/.test(head) && hasKey(head, "sageTrace") && /[{,]\s*"sageTrace"\s*:\s*[^\s{]/.test(head),
  read: (log) =>
    runsByDocument(log, async function* ({ value, pointer: { line } }) {
      yield await withDefaults(value, log.path, line ? `${log.path}, line ${line}` : log.path);
    }),
};

async function withDefaults(value: unknown, source: string, place: string): Promise<Trace> {
  const version = asObject(value).sageTrace;
  if (typeof version === "number" && version > TRACE_VERSION) {
    throw new SageError(`${place}: a trace of version ${version}, from a newer sage; upgrade sage to read it`);
  }
  const { checkTrace } = await import("./check.ts");
  const checked = checkTrace(value);
  if ("fault" in checked) throw new SageError(`${place}: ${checked.fault}; see docs/trace.schema.json`);
  const { turns, run: _run, ...header } = checked.value;
  const builder = new TraceBuilder({ format: "sage", ...header, source });
  for (const [position, turn] of turns.entries()) builder.turn({ path: `/turns/${position}` }, turn);
  return builder.finish();
}
