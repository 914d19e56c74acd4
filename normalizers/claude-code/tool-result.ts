import { asObject, asString, type JsonObject } from "../../src/io/json.ts";
import type { Call } from "../../src/trace/trace.ts";
import type { Detail } from "../tools/tool.ts";

/** Reads the structured result that Claude Code keeps beside the text that the model saw. */
export function detailOf({ name }: Call, text: string, facts: JsonObject): Detail {
  const before = asString(facts.originalFile) ?? asString(facts.originalFileContents);
  const isNew = facts.oldString === "" && !before;
  switch (name) {
    case "Read": {
      const { content, startLine, numLines, totalLines } = asObject(facts.file);
      const isWhole = typeof content === "string" && startLine === 1 && numLines === totalLines;
      return isWhole ? { images: [{ before: content }] } : {};
    }
    case "Write":
      return { images: [{ before: facts.type === "create" ? null : before, after: asString(facts.content) }] };
    case "Edit":
      return { images: [{ before: isNew ? undefined : before, after: edited(before, facts) }] };
    case "MultiEdit":
      return { images: [{ before }] };
    case "Bash":
      return commandDetail(text, facts);
    default:
      return {};
  }
}

/** The result holds the strings that were really used, after Claude Code straightened quotes and the user edited them. */
function edited(before: string | undefined, facts: JsonObject): string | undefined {
  const { oldString: old, newString: typed, replaceAll } = facts;
  if (typeof old !== "string" || typeof typed !== "string" || !old || !before?.includes(old)) return undefined;
  // Deleting a text deletes the newline after it too.
  const target = typed === "" && !old.endsWith("\n") && before.includes(`${old}\n`) ? `${old}\n` : old;
  return replaceAll === true ? before.replaceAll(target, () => typed) : before.replace(target, () => typed);
}

function commandDetail(text: string, facts: JsonObject): Detail {
  if (facts.backgroundTaskId || facts.interrupted === true) return { output: null };
  const streams = [asString(facts.stdout), asString(facts.stderr)].filter(Boolean).join("\n");
  // Output that went to a file is cut short here, with no mark of that.
  const output = text.includes("<persisted-output>") ? null : "stdout" in facts ? streams : undefined;
  return { output, exitCode: facts.returnCodeInterpretation ? undefined : 0 };
}
