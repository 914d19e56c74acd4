import type { Step } from "./step.ts";

interface Panel {
  line: number;
  title: string;
  /** The rows have no border or padding. Each keeps its trailing spaces, which give the panel's width. */
  rows: string[];
}

/** This character marks a place where wrapping hid the indentation of a line of code. */
const LOST_INDENT = "\uE000";

/** Reads the steps in the boxes that CrewAI has drawn since mid-2025. */
export function panelSteps(lines: readonly string[]): Step[] {
  const steps: Step[] = [];
  for (const { line, title, rows } of panelsOf(lines)) {
    const text = prose(rows);
    const field = (name: string): string | undefined => fieldOf(text, name);
    const agent = field("Agent")?.replaceAll("\n", " ");
    const last = steps.findLast((step) => step.tool !== undefined && step.output === undefined);
    if (title.includes("Agent Started")) steps.push({ line, agent, task: field("Task") });
    else if (title.includes("Final Answer"))
      steps.push({ line, agent, answer: text.split(/^Final Answer:\s*/m)[1]?.trim() ?? "" });
    else if (title.includes("Agent Tool Execution"))
      steps.push({ line, agent, thought: field("Thought"), tool: field("Using Tool") });
    else if (title.includes("Tool Execution Started")) {
      const start = rows.findIndex((row) => row.startsWith("Args:"));
      steps.push({ line, tool: field("Tool"), ...(start >= 0 && unwrapped(rows.slice(start), "Args:".length)) });
    } else if (title === "Tool Input" && last) Object.assign(last, unwrapped(rows, 0));
    else if (title === "Tool Output" && last === steps.at(-1) && last) last.output = text.trim();
    else if (/Tool (Execution Completed|Error|Fail)/.test(title)) {
      // Parallel calls are taken to finish in the order in which they began.
      const call = steps.find((step) => step.tool === field("Tool") && step.output === undefined);
      const output = text.split(/^(?:Output|Error):\s*/m)[1]?.trim() ?? "";
      if (call) Object.assign(call, { output, isError: !title.includes("Completed") });
    }
  }
  return steps;
}

function panelsOf(lines: readonly string[]): Panel[] {
  const panels: Panel[] = [];
  let open: Panel | undefined;
  for (const [index, text] of lines.entries()) {
    const top = text.search(/[╭┌]─|^\+-+ \S/);
    if (top !== -1 && !text.startsWith("│")) {
      const title = text.slice(top).replace(/[╭┌─╮┐+-]/g, "");
      open = { line: index + 1, title: title.trim(), rows: [] };
      panels.push(open);
    } else if (/^[╰└+][─-]+[╯┘+]/.test(text)) open = undefined;
    else if (/^[│|]/.test(text)) open?.rows.push(text.trimEnd().replace(/^[│|] {0,2}| {0,2}[│|]$/g, ""));
  }
  return panels;
}

/** A row runs on into the next if that row's first word would not have fitted. */
function prose(rows: readonly string[]): string {
  const joined = rows.map((row, position) => {
    const [text, word] = [row.trimEnd(), /^\S+/.exec(rows[position + 1] ?? "")?.[0]];
    return text + (text && word && !word.endsWith(":") && text.length + word.length >= row.length ? " " : "\n");
  });
  return joined.join("");
}

function fieldOf(text: string, name: string): string | undefined {
  const [, ...after] = `\n${text}`.split(`\n${name}:`);
  if (after.length === 0) return undefined;
  const rest = after.join(`\n${name}:`);
  if (name === "Task") return rest.trim();
  return rest.split(/\n(?:Task|Thought|Using Tool|Args|Output|Error|Iteration|Attempt|Final Answer):/, 1)[0]?.trim();
}

/** Joins wrapped rows again. A break stands for a space, except inside a word that was wider than the panel. */
function unwrapped(rows: readonly string[], skipped: number): Pick<Step, "input" | "isWrapped"> {
  const filled = rows.filter((row) => row.trim());
  const joined = filled.map((row) => {
    if (!/\s/.test(row.trimStart())) return row;
    return row.trimEnd() + (row.trimEnd().endsWith("\\n") ? LOST_INDENT : " ");
  });
  const isWrapped = filled.slice(0, -1).some((row) => !/["{}[\],]\s{0,400}$/.test(row));
  return { input: joined.join("").slice(skipped).trim(), isWrapped };
}

/** Indents each line that lost its indentation like the line before, or one level more after a colon or a bracket. */
export function withIndentsGuessed(text: string): string {
  if (!text.includes(LOST_INDENT)) return text;
  const unit = /^( +)\S/m.exec(text)?.[1] ?? "    ";
  let before = "";
  const lines = text.split("\n").map((line) => {
    const indent = (/^ */.exec(before)?.[0] ?? "") + (/[:{[(]$/.test(before) ? unit : "");
    const whole = line.startsWith(LOST_INDENT) ? (indent || unit) + line.slice(1).trimStart() : line;
    if (whole.trim()) before = whole;
    return whole;
  });
  return lines.join("\n").replaceAll(LOST_INDENT, " ");
}
