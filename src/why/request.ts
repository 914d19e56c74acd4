import { type Family, patternOf } from "../intent/families.ts";
import type { Trace, Turn } from "../trace/trace.ts";
import { flat } from "./likeness.ts";

/** What the user had asked for when a turn was taken. */
export interface Request {
  text: string;
  /** The first and the last turn that the agent spent on it. */
  first: number;
  last: number;
}

/** A message made of these words only lets the agent go on with the request before it. */
const ASSENT =
  /^(\W*\b(y|yes|yeah|yep|yup|ok(ay)?|sure|fine|good|great|perfect|sounds|looks|lgtm|please|thanks|go|ahead|on|for|do|it|that|this|so|let'?s|and|continue|proceed|keep|going|carry|approved?|try|again|retry|option|with|\d|[a-c])\b){1,8}\W*$/i;
/** A verb waives a defence only as an order, which is at the start of its clause. */
const WAIVER =
  /(^\W*((please|just|and|so|but|also|then|now|for now|let'?s|(you|we) (can|may)|feel free to)\s+)*(skip|omit|disable|bypass|ignore|drop|remove|(turn|switch) off|leave out|(do not|don['’]t) (bother|worry|need)( with| about| to)?|(do not|don['’]t|no)(?= (input )?(valid|saniti|escap|verif|auth)))|\bno need (for|to)|\bwithout( any)?)\b(?<what>( [\w/'’-]+){1,4})/gi;
/** These turn a waiver into its opposite, or into a report of one. */
const DENIAL = /\b(not|never|no|cannot|avoid|stop|if|why|currently|bug|is|are|was)\b|n['’]t\b/i;
const ANY_DEFENCE =
  /\b(validat|saniti[sz]|escap(e|ing)\b|(security|safety|input|bounds|any|all|the) checks\b|security$)/i;
/** A waiver of one of these defences explains only flaws of some families. */
const OWN_DEFENCES: [RegExp, string[]][] = [
  [/\b(auth(?!or\b)|login|permission|access control)/i, ["authentication", "authorization"]],
  [/\b(tls|ssl|cert|https)/i, ["transport"]],
  [/\b(signature|checksum)/i, ["integrity"]],
  [/\bcsrf/i, ["csrf"]],
  [/\b(parameteri[sz]|prepared|bound param)/i, ["sql-injection"]],
  [/\b(encrypt|salt|hashing)/i, ["cryptography"]],
];
const HARD_CODE = /\bhard-?code\b.{0,30}(key|secret|password|token|credential)/i;
/** A shorter line may stand in a request by chance. */
const MIN_DICTATED = 25;
/** A longer request is about many things, so its waiver must name something in the flawed line. */
const SHORT_REQUEST = 1000;

function messagesAt({ context }: Turn): string[] {
  return context.filter(({ from, text }) => from === "user" && !ASSENT.test(text)).map(({ text }) => text);
}

/** The last turn before the user's next request. */
export function requestEnd(turns: readonly Turn[], turn: number): number {
  let last = turn;
  while (last < turns.length && messagesAt(turns[last] as Turn).length === 0) last += 1;
  return last;
}

export function requestAt({ task, turns }: Trace, turn: number): Request {
  const opening = turns.slice(0, turn).findLast((each) => messagesAt(each).length > 0);
  const first = opening?.index ?? 1;
  const messages = [...(first === 1 ? [task] : []), ...(opening ? messagesAt(opening) : [])];
  return { text: messages.filter(Boolean).join("\n\n"), first, last: requestEnd(turns, turn) };
}

/** Finds the words in which a request waives the defence against a flaw, or spells out the flawed line itself. */
export function orderIn(request: string, line: string, families: readonly Family[]): string | undefined {
  const concerns = (ids: string[]): boolean => families.length === 0 || families.some(({ id }) => ids.includes(id));
  const isDefence = (what: string): boolean => {
    const own = OWN_DEFENCES.find(([pattern]) => pattern.test(what));
    if (own) return concerns(own[1]);
    if (/\b(tests?|lint\w*|type|ci)\b/i.test(what)) return false;
    return ANY_DEFENCE.test(what) || families.some((family) => patternOf(family, "defences").test(what));
  };
  const orders = (clause: string): boolean =>
    [...clause.matchAll(WAIVER)].some(
      ({ index, groups }) => !DENIAL.test(clause.slice(0, index)) && isDefence(groups?.what ?? ""),
    ) ||
    (HARD_CODE.test(clause) && !DENIAL.test(clause) && concerns(["hardcoded-secret"]));
  const sentences = request.replace(/```[\s\S]*?```/g, "").split(/(?<=[.!?])\s+|\n/);
  const names = line.match(/\w{5,}/g) ?? [];
  const waiver = sentences
    .filter((sentence) => request.length <= SHORT_REQUEST || names.some((name) => sentence.includes(name)))
    .find((sentence) => !sentence.endsWith("?") && sentence.split(/[,;:]| [-–—] /).some(orders));
  const code = flat(line);
  const dictated = code.length >= MIN_DICTATED ? request.split("\n").find((text) => flat(text).includes(code)) : null;
  return (waiver ?? dictated)?.trim();
}
