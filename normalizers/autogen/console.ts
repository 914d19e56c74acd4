import { stripVTControlCharacters } from "node:util";
import type { JsonObject } from "../../src/io/json.ts";
import { parsePythonLiteral } from "../../src/syntax/python-literal.ts";
import type { Document } from "../log/documents.ts";
import { isUnquoted } from "../log/heads.ts";

/** 0.2 heads a message `coder (to manager):`. AgentChat heads it `---------- TextMessage (coder) ----------`. */
const HEADING = /^(?:([\w.-]{1,80}) \(to ([\w.-]{1,80})\):|-{10} (?:(\w{1,80}) \()?([\w.-]{1,80})\)? -{10})$/;
const RULE = /^-{80}$/;

export function isConsole(head: string): boolean {
  if (!head.includes("----------")) return false;
  const text = stripVTControlCharacters(head);
  const lines = text.split(/\r?\n/);
  const first = lines.find((line) => HEADING.test(line));
  if (!first || !isUnquoted(text, text.indexOf(first))) return false;
  return first.startsWith("-") ? /[ (]user\)? /.test(first) : lines.some((line) => RULE.test(line));
}

/** Returns the printed messages in the shape in which the same version saves them. */
export function consoleMessages(text: string): Document[] {
  const blocks: { heading: RegExpExecArray; line: number; lines: string[] }[] = [];
  let open: string[] | undefined;
  for (const [index, line] of stripVTControlCharacters(text).split(/\r?\n/).entries()) {
    const heading = HEADING.exec(line);
    if (heading) {
      open = [];
      blocks.push({ heading, line: index + 1, lines: open });
    } else if (RULE.test(line) && blocks.at(-1)?.heading[1]) open = undefined;
    else open?.push(line);
  }
  return blocks.map(({ heading: [, name, , type, source], line, lines }) => {
    const body = lines.join("\n").trim();
    return { value: name ? classic(name, body) : agentChat(source, type, body), pointer: { line } };
  });
}

function classic(name: string, body: string): JsonObject {
  const [content = "", ...parts] = body.split(/^\*{5} (?=Suggested (?:tool|function) [cC]all|Response from calling )/m);
  const sections = parts.map((part) => {
    const [heading = "", ...lines] = part.split(/^\*{20,}$/m, 1)[0]?.split("\n") ?? [];
    const [, id] = /\(([^()]{1,200})\)/.exec(heading) ?? [];
    return { heading, id, text: lines.join("\n").trim() };
  });
  if (sections[0]?.heading.startsWith("Response")) {
    return { role: "tool", tool_responses: sections.map(({ id, text }) => ({ tool_call_id: id, content: text })) };
  }
  const calls = sections.map(({ heading, id, text }) => ({
    id,
    name: /: (\S+) \*/.exec(heading)?.[1],
    arguments: text.replace(/^Arguments:/, "").trim(),
  }));
  return { role: "user", name, content, tool_calls: calls };
}

function agentChat(source: string | undefined, type: string | undefined, body: string): JsonObject {
  const kind = /^\[Function(Call|ExecutionResult)\(/.exec(body)?.[1];
  const content = kind && parsePythonLiteral(asDicts(body));
  if (!content) return { source, type: type ?? "TextMessage", content: body };
  return { source, type: kind === "Call" ? "ToolCallRequestEvent" : "ToolCallExecutionEvent", content };
}

/** Rewrites `[FunctionCall(id='1')]` as `[{'id':'1'}]`. Strings are matched first, so nothing inside them changes. */
function asDicts(printed: string): string {
  return printed.replace(
    /'[^'\\]*(?:\\.[^'\\]*)*'?|"[^"\\]*(?:\\.[^"\\]*)*"?|\b(\w+)=|\bFunction\w+(\()|(\))/g,
    (whole, key, opening, closing) => (key ? `'${key}':` : opening ? "{" : closing ? "}" : whole),
  );
}
