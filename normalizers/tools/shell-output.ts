import { stripVTControlCharacters } from "node:util";
import { asObject, asString } from "../../src/io/json.ts";
import { decoded } from "./tool.ts";

export interface CommandOutput {
  output: string;
  exitCode?: number;
}

const NO_OUTPUT = /^\W?([\w ,.]{0,50}\b(no|not produce any|without|empty) output|empty|no content)\W{0,2}\s*$/i;

const CODEX_HEAD =
  /^(?:(?:Chunk ID|Wall time|Exit code|Process|Original token count|Total output lines)\b.*\n)+Output:\n?/;
const OPENHANDS_TRAILER =
  /\[(?:The command (?:completed with|has no new|timed out)|Current working directory: |Python [Ii]nterpreter: |Command finished with exit code )/;

/** Takes off what a framework wraps around a command's output. Marks of truncation stay in. */
export function unwrapOutput(result: string, command: string): CommandOutput {
  const { output, exitCode } =
    json(result) ??
    miniSweAgent(result) ??
    codex(result) ??
    openHands(result, command) ??
    geminiCli(result) ??
    others(result);
  return { output: NO_OUTPUT.test(output) ? "" : withoutTerminalCodes(output), exitCode };
}

export function withoutTerminalCodes(output: string): string {
  return output.includes("\u001b") ? stripVTControlCharacters(output) : output;
}

function code(value: unknown): number | undefined {
  return /^-?\d+$/.test(String(value)) ? Number(value) : undefined;
}

function json(result: string): CommandOutput | undefined {
  const fields = asObject(decoded(result));
  const metadata = asObject(fields.metadata);
  const exitCode = code(fields.returncode ?? fields.exit_code ?? fields.exitCode ?? metadata.exit_code);
  const { output_head: head, output_tail: tail, elided_chars: elided } = fields;
  const cut =
    head === undefined ? undefined : `${head}\n<elided_chars>\n${elided} characters elided\n</elided_chars>\n${tail}`;
  const streams = fields.stdout === undefined ? undefined : `${fields.stdout ?? ""}${fields.stderr ?? ""}`;
  const output = asString(fields.output) ?? cut ?? streams;
  return exitCode === undefined || output === undefined ? undefined : { output, exitCode };
}

function miniSweAgent(result: string): CommandOutput | undefined {
  const head = /^(?:<exception>[\s\S]*?<\/exception>\s*)?<returncode>(-?\d+)<\/returncode>\s*/.exec(result);
  if (!head) return undefined;
  const body = result.slice(head[0].length);
  const whole = /^<output>\n?([\s\S]*)<\/output>\s*$/.exec(body)?.[1];
  const cut = /<output_head>\n([\s\S]*)\n<\/output_head>([\s\S]*)<output_tail>\n([\s\S]*)\n<\/output_tail>/.exec(body);
  return { output: whole ?? cut?.slice(1).join("") ?? body, exitCode: code(head[1]) };
}

function codex(result: string): CommandOutput | undefined {
  const head = CODEX_HEAD.exec(result)?.[0];
  if (!head) return undefined;
  return {
    output: result.slice(head.length),
    exitCode: code(/(?:Exit code:|exited with code) (-?\d+)/.exec(head)?.[1]),
  };
}

function openHands(result: string, command: string): CommandOutput | undefined {
  const text = result.replace(/^OBSERVATION:\n/, "");
  if (!text.trimEnd().endsWith("]")) return undefined;
  const trailer = OPENHANDS_TRAILER.exec(text);
  if (!trailer) return undefined;
  const exitCode = code(/(?:finished|completed) with exit code (-?\d+)/.exec(text.slice(trailer.index))?.[1]);
  const output = text.slice(0, trailer.index).replaceAll("\r\n", "\n").replace(/\n$/, "");
  // Until 2025 the terminal's echo of the command came first.
  const echoed = trailer[0].includes("Interpreter") && output.startsWith(command.trim());
  return { output: echoed ? output.slice(command.trim().length + 1) : output, exitCode };
}

function geminiCli(wrapped: string): CommandOutput | undefined {
  const result = /^<untrusted_context>\n([\s\S]*)\n<\/untrusted_context>\s*$/.exec(wrapped)?.[1] ?? wrapped;
  const head = /^(?:Command: [\s\S]*?\nDirectory: .*\n)?Output: /.exec(result);
  if (!head) return undefined;
  const trailer = /(?:\n(?:Error|Exit Code|Signal|Background PIDs): .*)*\nProcess Group PGID: .*\s*$/.exec(result);
  if (!trailer) return undefined;
  const exitCode = /Exit Code: (\S+)/.exec(trailer[0])?.[1] ?? 0;
  return { output: result.slice(head[0].length, trailer.index), exitCode: code(exitCode) };
}

/** Removes Claude Code's exit code, and the headings and prompts that Cline, OpenCode and SWE-agent add. */
function others(result: string): CommandOutput {
  const failed = /^(?:Error: )?Exit code (\d+)(?:\n|$)/.exec(result);
  const body = result
    .slice(failed?.[0].length ?? 0)
    .replace(/^(OBSERVATION:\n|Command executed[^\n]*(\nOutput:\n|$))/, "");
  // These patterns are slow on a long text, so its end is checked first.
  const without = (text: string, ending: string, trailer: RegExp): string =>
    text.trimEnd().endsWith(ending) ? text.replace(trailer, "") : text;
  const bare = without(body, "_metadata>", /\n*<(bash|shell)_metadata>[^<]*<\/\1_metadata>\s*$/);
  const output = without(bare, "bash-$", /\n\(Open file: .*\)\n\(Current directory: .*\)\nbash-\$\s*$/);
  return { output, exitCode: code(failed?.[1]) };
}
