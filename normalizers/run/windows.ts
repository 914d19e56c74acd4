import type { Operation, Shell } from "../../src/trace/operations.ts";
import type { Trace } from "../../src/trace/trace.ts";

const DRIVE = /^[A-Za-z]:[\\/]/;
/** Bash would drop these backslashes, so a command that has them is meant for another shell. */
const FOR_WINDOWS = /(^|\s)[A-Za-z]:\\\w|\bcd \/d [A-Za-z"]|>\s*(nul|\$null)\b/i;
const FOR_BASH = /<<-?\s*['"]?\w+|\/dev\/null|^\s*(bash|wsl|sh) /;
const LEADING_CD =
  /^\s*(?:cd|chdir|pushd|Set-Location)\s+(?:\/d\s+)?(?:"([^"]+)"|'([^']+)'|([^&;|"\n]+?))\s*(?:&&?|;|\n|$)\s*/i;
/** A quotation is matched too, so that a `>` inside it is passed over. */
const REDIRECTION = /"[^"]*"|'[^']*'|\d?>>?\s*("[^"]+"|'[^']+'|[^\s&|;<>()]+)/g;

/**
 * Replay follows bash. A command for cmd.exe or PowerShell is respelled so that its folder and paths are right. Those
 * shells quote and encode text in their own ways, so what it redirects into a file is of unknown content.
 */
export function respellWindowsCommands({ root, turns }: Trace): void {
  let folder: string | undefined;
  for (const turn of turns) {
    turn.operations = turn.operations.flatMap((operation): Operation[] => {
      if (operation.kind !== "shell" || operation.refused) return [operation];
      const { command, cwd, persistent, call } = operation;
      const isBash = /bash/i.test(turn.calls[call ?? -1]?.name ?? "bash") || FOR_BASH.test(command);
      const isWindows = DRIVE.test(cwd ?? root ?? "") || (root === null && FOR_WINDOWS.test(command));
      if (isBash || !isWindows) return [operation];
      const [lead = "", ...spellings] = LEADING_CD.exec(command) ?? [];
      const here = below(cwd ?? (persistent ? folder : undefined), spellings.find(Boolean));
      if (persistent) folder = here;
      return respelled({ ...operation, ...(here && { cwd: here }), command: command.slice(lead.length) || "true" });
    });
  }
}

function below(folder: string | undefined, path: string | undefined): string | undefined {
  const whole = !path ? folder : !folder || DRIVE.test(path) ? path : `${folder}/${path}`;
  return whole?.replaceAll("\\", "/");
}

function respelled(operation: Shell): Operation[] {
  const writes: Operation[] = [];
  const reason = "sage does not follow what cmd.exe or PowerShell writes";
  const command = operation.command.replace(REDIRECTION, (whole, target?: string) => {
    if (!target) return whole;
    const name = target.replace(/^["']|["']$/g, "");
    const path = /[%$]/.test(name) ? null : (below(operation.cwd, name) ?? null);
    if (!/^(nul|\$null)$/i.test(name)) writes.push({ kind: "opaque", path, reason, call: operation.call });
    return `${/^\d/.exec(whole)?.[0] ?? ""}>/dev/null`;
  });
  const slashed = command.replace(/"[^"]*"|'[^']*'|\\/g, (part) =>
    part === "\\" || /^.([A-Za-z]:|[\w.-]*)\\[\w .\\-]+.$/.test(part) ? part.replaceAll("\\", "/") : part,
  );
  return [{ ...operation, command: slashed }, ...writes];
}
