import type { TraceBuilder } from "../../src/trace/builder.ts";

const LEADING_ELEMENT = /^\s*<(system[-_]reminder|system[-_]notification|ide_\w+|session_context)>[\s\S]*?<\/\1>\s*/;

/** Takes in a user's message, less the elements that an editor or the harness put before it. */
export function hearUser(run: TraceBuilder, message: string): void {
  let words = message;
  for (let found = LEADING_ELEMENT.exec(words); found; found = LEADING_ELEMENT.exec(words))
    words = words.slice(found[0].length);
  run.context("harness", message.slice(0, message.length - words.length));
  run.context("user", words);
}

/** Takes in a message whose user's words are inside a tag. The rest is the harness's, unless the tag is absent. */
export function hearTagged(run: TraceBuilder, message: string, tag: string): void {
  const element = new RegExp(`<${tag}>\\n?([\\s\\S]*?)\\n?</${tag}>`, "g");
  const said = Array.from(message.matchAll(element), ([, words = ""]) => words);
  if (said.length > 0) run.context("harness", message.replace(element, "").trim());
  for (const words of said.length > 0 ? said : [message]) hearUser(run, words);
}
