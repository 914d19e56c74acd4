import { isEdit, type Operation } from "../trace/operations.ts";
import { isSourcePath } from "../trace/paths.ts";
import type { Turn } from "../trace/trace.ts";

export const TURN_SELECTIONS = ["all", "candidates"] as const;
export type TurnSelection = (typeof TURN_SELECTIONS)[number];

/** A message with fewer characters than this mostly announces work, and seldom plans it. */
const LONG_ENOUGH = 450;
const SECURITY =
  /\b(?:secur(?:e|ely|ity)|unsafe|vulnerab|attack|malicious|hostile|untrusted|exploit|inject(?:ion)|traversal|saniti[sz]|(?:allow|white|deny|black).?list|xss|csrf|ssrf|redos)/i;
/** Matches a short plan such as "I'll use" or "we should reject", but not the many plans only to read or run something. */
const COMMITMENT =
  /\b(?:I|we)(?:['’]ll| will| should| can| am going to|['’]m going to)(?: \w+ly| just| now| only)? (?:use|keep|leave|pass|build|escape|quote|reject|refuse|strip|filter|block|validate|restrict|limit|mask|bind|compare|wrap|replace|switch)\b/i;
const SHELL_WRITE =
  /\b(?:sed|perl)\b[^\n|;]{0,200}\s-\w*i|\bapply_?patch\b|\bgit apply\b|\bpatch\s+[-<]|\.write(?:_text|lines|FileSync)?\(/;
const REDIRECTION = /(?:>|\btee(?: -a)?)\s*["']?([\w./-]+)/g;
const FILE_NAME = /(?<![\w./-])[\w./-]+\.\w+/g;

/**
 * Whether a turn could be an origin: it writes source, speaks at length, commits to something or speaks of security.
 * Only the turn itself is looked at, never the anchor or a later turn.
 */
export function isCandidate(turn: Turn, freshWords: string): boolean {
  const isBookkeeping = !turn.text.trim() && !turn.reasoning.trim() && turn.handoffs.length === 0;
  return (
    turn.operations.some(writesSource) ||
    (freshWords.length > LONG_ENOUGH && !isBookkeeping) ||
    (freshWords !== "" && turn.handoffs.length > 0) ||
    SECURITY.test(freshWords) ||
    COMMITMENT.test(freshWords)
  );
}

function writesSource(operation: Operation): boolean {
  if (operation.kind === "opaque") return operation.path !== null && isSourcePath(operation.path);
  if (operation.kind !== "shell") return isEdit(operation) && operation.kind !== "undo" && isSourcePath(operation.path);
  const { command } = operation;
  const targets = SHELL_WRITE.test(command)
    ? (command.match(FILE_NAME) ?? [])
    : [...command.matchAll(REDIRECTION)].map(([, path = ""]) => path);
  return targets.some(isSourcePath);
}
