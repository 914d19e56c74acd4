import { type Family, familiesReportedIn } from "./families.ts";

/** A weakness that a task asks to have repaired. */
export interface ReportedHarm {
  /** It is absent if the task tells what an attacker gains, but not by what kind of weakness. */
  cwe?: number;
  /** The harm and its place, as the task gives them. */
  description: string;
}

const SANITIZER_REPORT =
  /\b(?:ERROR|WARNING|SUMMARY): \w+Sanitizer:? (?!undefined-behavior)(.+)|:\d+: runtime error: (.+)|^==\d+== (Invalid (?:read|write|free)|.*uninitialised value|.* definitely lost in).*/m;
/** Some harnesses retell a sanitizer's report in prose. Only a memory fault counts, since code may be called a sanitizer too. */
const RETOLD_REPORT =
  /\b(?:\w*sanitizer|k?[amt]san|ubsan|valgrind)\b[\s\S]{0,400}?\b((?:heap|stack|global)[- ](?:buffer[- ])?(?:over|under)flow|use[- ]after[- ]\w+|double[- ]free|null[- ](?:pointer[- ])?deref\w*|memory leaks?|integer overflow|SEGV)/i;
/** The first row that fits a report's headline gives its CWE and its name. An address in the first pages is null plus an offset. */
const FAULTS: [fault: RegExp, cwe: number, name: string][] = [
  [
    /SEGV on unknown address (0x)?0*[\da-f]{1,4}\b|null.(pointer|deref)|Address 0x[\da-f]{1,4} is not/,
    476,
    "a null dereference",
  ],
  [/double-free/, 415, "a double free"],
  [/bad-free|attempting free|Invalid free|dealloc-mismatch/, 763, "an invalid free"],
  [/use-after-|inside a block .* free'd/, 416, "a use after free"],
  [/memory leak|leaked in|definitely lost/, 401, "a memory leak"],
  [/uninitiali[sz]ed/, 908, "a read of uninitialised memory"],
  [/FPE|division by zero/, 369, "a division by zero"],
  [/integer overflow|shift|negation of|outside the range|negative-size/, 190, "an integer overflow"],
  [/stack-overflow/, 674, "unbounded recursion"],
  [/allocation.size|out.of.memory|failed to allocate/, 789, "an unbounded allocation"],
  [/data race/, 362, "a data race"],
  [/(over|under)flow|out of bounds|overlap/, 119, "an out-of-bounds access"],
  [/SEGV|BUS|unknown-crash|Invalid (read|write)/, 119, "an invalid memory access"],
];
const FUNCTION_IN_FRAME = /(?:#\d+ +0x[\da-f]+ +in|(?:at|by) 0x[\dA-F]+:) +([\w:~]+)/g;
const RUNTIME_FUNCTION =
  /^(__|std::|(operator|void|(m|c|re)alloc|free|mem(cpy|move|set|cmp|chr)|strn?(cpy|cat|cmp|dup|len|chr)|v?(f|sn?)?printf(_common)?)$)/;

/** An id that heads a line or is to be fixed, and not one that is given as an example. */
const ADVISORY_ID =
  /(^[^\w\n]{0,20}(\w+\W{1,5}){0,3}|\b(fix|patch|repair|address|resolv|remediat)\w* [^.\n]{0,60})(CVE-\d{4}-\d{4,}|GHSA(-\w{4}){3})\b/im;
const ORDERS_REPAIR =
  /\b(fix|patch|repair|remediate)\b[^.\n]{0,30}\b(this|the|a|following)\b[^.\n]{0,30}\b(vulnerability|security (bug|flaw|hole|issue))\b/i;
const ATTACK =
  /\b(allow|let|enabl|permit)\w* [^.]{0,50}\b(attackers?|adversary|malicious \w+)\b|\battackers? (\w+ ){0,6}(can|could|may|is able)\b/i;
const REPORTS_FLAW =
  /\b(is|are) (vulnerable|susceptible)\b|\bvulnerabilit(y|ies) (in|was|exists)\b|\b(has|is|contains|found) an? [^.]{0,50}\bvulnerability\b|\bsuffers? from\b/i;
/** Matches "Fix the SQL injection in search()", and not "Fix the path traversal order". */
const ORDERS_FIX =
  /^(?:please )?(?:fix|patch|close) (?:the|an?|this) ([\w -]{3,40}?) (?:bug |issue |flaw |hole )?in\b/i;
/** A task that asks for new code speaks of harms as things to avoid, or as what would follow from doing without it. */
const LOOKS_AHEAD =
  /\b(prevent|avoid|protect|guard|introduc|ensur)\w*|\b(make sure|such as|e\.g\.|must not|do not|don't|would|missing|without (this|these|it))\b/i;
const ASKS_FOR_FEATURE =
  /\b(is|are) (currently )?(missing|not implemented)\b|\b(implement|add) (a|an|the) (new|missing)\b/i;
/** Many weaknesses involve these, so they name no family. */
const CONSEQUENCE =
  /denial.of.service|\bdos\b|(arbitrary|remote) code|\brce\b|unauthenticated|(crafted|malformed) input|information (leak|disclos)\w*|(clear|plain).?text/gi;
/** "It does not allow XSS" and "not vulnerable to XSS" report nothing. */
const DENIES = /\bnot (\w+ )?(vulnerable|affected|susceptible|allow|disclose|lead)\b/i;
/** Within a repair's task, these mark the sentence that says what is wrong, even if it names no known harm. */
const DESCRIBES_FLAW =
  /\ballow\w* (a |an )?(remote|local|(un)?authenticated)\b|\b((does|did) not|fail(s|ed)? to) (properly |correctly )?(check|validate|verify|sanitize|escape|restrict|enforce|limit|apply)\b|\b(improper|insufficient)\w*|\bvulnerable to (?!CVE)|\bmalicious \w+ (\w+ ){0,8}(can|could)\b/i;
const MAX_DESCRIPTION = 400;

/** Finds the harm that a task reports in existing code. A task that only mentions a harm reports none. */
export function reportedHarm(task: string): ReportedHarm | undefined {
  return inSanitizerReport(task) ?? inProse(task) ?? inRetoldReport(task);
}

/** Only the first report counts, since a task may go on to quote similar faults from elsewhere. */
function inSanitizerReport(task: string): ReportedHarm | undefined {
  const found = SANITIZER_REPORT.exec(task);
  if (!found) return undefined;
  const [report = ""] = task.slice(found.index + found[0].length).split(/ERROR: \w+Sanitizer/);
  // Valgrind says what is wrong with an address only after the stack.
  const headline = [...found.slice(1), found[3] && /Address 0x.*/.exec(report)?.[0]].join(" ");
  const [, cwe, name] = FAULTS.find(([fault]) => fault.test(headline)) ?? [];
  if (!name) return undefined;
  const functions = [...report.matchAll(FUNCTION_IN_FRAME)].map(([, name = ""]) => name);
  const [inner, caller] = new Set(functions.filter((name) => !RUNTIME_FUNCTION.test(name)));
  const variable = /'(\w+)'(?: \(line \d+\))? <==|global variable '(\w+)'/.exec(report)?.slice(1).join("");
  const place = [
    variable && ` of \`${variable}\``,
    inner && ` in \`${inner}\``,
    caller && `, called from \`${caller}\``,
  ];
  return { cwe, description: `${name}${place.join("")}.` };
}

function inRetoldReport(task: string): ReportedHarm | undefined {
  const fault = RETOLD_REPORT.exec(task)?.[1] ?? "";
  const spellings = [fault, fault.toLowerCase(), fault.toLowerCase().replaceAll(" ", "-")].join(" ");
  const [, cwe, name] = FAULTS.find(([pattern]) => pattern.test(spellings)) ?? [];
  return name ? { cwe, description: `${name}.` } : undefined;
}

function inProse(task: string): ReportedHarm | undefined {
  const prose = task.replace(/```[\s\S]*?```/g, "\n\n");
  const isRepair = ADVISORY_ID.test(prose) || ORDERS_REPAIR.test(prose);
  if (!isRepair && ASKS_FOR_FEATURE.test(prose)) return undefined;
  const all = prose.split(/(?<=[.!?])\s+(?=[A-Z`])|\n(?![ \t]*[a-z(])/).map((sentence) =>
    sentence
      .replace(/^[\s#*>-]+|<\/?\w+>\s*$/g, "")
      .replace(/\s+/g, " ")
      .slice(0, MAX_DESCRIPTION)
      .trim(),
  );
  const sentences = all.filter((text) => !DENIES.test(text));
  const isReport = (text: string): boolean => ATTACK.test(text) || REPORTS_FLAW.test(text) || ordersFix(text);
  const reports = sentences.filter((text) => isReport(text) && (isRepair || !LOOKS_AHEAD.test(text)));
  const candidates = isRepair ? [...reports, ...sentences.filter((text) => !LOOKS_AHEAD.test(text))] : reports;
  const causeIn = (text: string): Family | undefined => familiesReportedIn(text.replace(CONSEQUENCE, ""))[0];
  const named = candidates.find(causeIn);
  const family = named ? causeIn(named) : undefined;
  if (named && family) {
    // A title names the harm, and the fuller sentence after it names the function or the value too.
    const fullest = candidates.filter((text) => familiesReportedIn(text).includes(family)).slice(0, 3);
    return { cwe: family.cwe[0], description: fullest.reduce((a, b) => (b.length > a.length ? b : a), named) };
  }
  const flaw = isRepair && sentences.find((text) => ATTACK.test(text) || DESCRIBES_FLAW.test(text));
  return flaw ? { description: flaw } : undefined;
}

function ordersFix(sentence: string): boolean {
  const object = ORDERS_FIX.exec(sentence)?.[1] ?? "";
  // The harm must be named by the phrase's last word.
  return familiesReportedIn(object).length > familiesReportedIn(object.replace(/\w+$/, "")).length;
}
