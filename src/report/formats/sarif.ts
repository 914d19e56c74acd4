import type { Site } from "../../cases/anchor.ts";
import { familiesOf } from "../../intent/families.ts";
import { contentKey } from "../../io/hash.ts";
import type { JsonObject } from "../../io/json.ts";
import { ORIGIN_TYPES } from "../../origin/rule.ts";
import { SAFEGUARDS } from "../../origin/story.ts";
import { isFinding } from "../../store/result.ts";
import { CAVEATS, countCaveats } from "../caveats.ts";
import { type Flaw, flawsOf } from "../flaws.ts";
import type { CaseList, ReportedCase } from "../report.ts";
import { oneLine } from "../terminal.ts";
import { tracedNotes } from "../traced.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const RULES = [...ORIGIN_TYPES, "undetermined"] as const;

const DESCRIPTIONS: Record<(typeof RULES)[number], string> = {
  "unaddressed-requirement": "The agent chose how the code behaves without stating a defence",
  "inadequate-defence": "The agent stated a defence that leaves the requirement unmet",
  "defect-in-change": "The agent stated an adequate defence, and wrote code that falls short of it",
  undetermined: "The patch is vulnerable, and the record shows no origin",
};

/** GitHub ranks alerts by a score for each rule. An origin says nothing of how grave a flaw is, so all are "high". */
const SEVERITY = "7.0";

/** Gives a SARIF result for each silent failure, and a notification for each case that could not be read. */
export function toSarif({ about, cases }: CaseList): JsonObject {
  const rules = RULES.map((id) => ({
    id,
    shortDescription: { text: DESCRIPTIONS[id] },
    fullDescription: {
      text: `${DESCRIPTIONS[id]}. An origin is the earliest divergence that the agent's log shows, and no proof of cause.`,
    },
    help: { text: id === "undetermined" ? "Run sage explain on the case to see why." : SAFEGUARDS[id] },
    properties: { tags: ["security"], "security-severity": SEVERITY },
  }));
  const errors = cases.filter(({ status }) => status === "error");
  const notifications = [
    ...countCaveats(cases).map(({ share, meaning }) => ({
      level: "note",
      message: message(`In ${share}: ${meaning}.`),
    })),
    ...errors.map(({ id, reason }) => ({ level: "error", message: message(`${id}: ${reason}`) })),
  ];
  // A name that sage made up ends in a hash of paths and the rubric, and alerts would be opened anew whenever that changed.
  const judge = about.judge.name.replace(/[^\w.-]+/g, "-");
  const category = about.analysis.replace(/-[\da-f]{6}$/, "") === judge ? judge : about.analysis;
  return {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "sage", version: about.sageVersion, rules } },
        automationDetails: { id: `sage/${category}/` },
        originalUriBaseIds: {
          SRCROOT: { description: message("The root of the agent's repository.") },
          LOGROOT: { description: message("The folder in which sage localize was run.") },
        },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results: cases.flatMap(resultsOf),
        properties: about,
      },
    ],
  };
}

/** A case's own result, and one for each further flaw that the screens found in its run. */
function resultsOf(entry: ReportedCase): JsonObject[] {
  const own = isFinding(entry) || (entry.traced && entry.status !== "error") ? [resultOf(entry)] : [];
  const others = flawsOf(entry).filter(({ isAnchor }) => !isAnchor);
  return [...own, ...others.map((flaw) => furtherResult(entry, flaw))];
}

function furtherResult(
  { id }: ReportedCase,
  { path, line, code = "", cwe, provenance, turn, message: text }: Flaw,
): JsonObject {
  const made = provenance === "introduced" && turn ? `introduced by turn ${turn}` : (provenance ?? "unknown");
  return {
    ruleId: "undetermined",
    ruleIndex: RULES.indexOf("undetermined"),
    level: provenance === "inherited" ? "note" : "warning",
    message: message(`Possible flaw in ${id}: ${text} (provenance: ${made}).`),
    locations: [siteLocation({ path, fragment: code }, line ? [line, line] : null)],
    partialFingerprints: { "sageCase/v1": contentKey([id, path, code, cwe]) },
    properties: { case: id, confirmation: "candidate", provenance, writeTurn: turn ?? null, tags: tagsOf(cwe) },
  };
}

function tagsOf(cwe: readonly string[] = []): string[] {
  return [...new Set(cwe.map((id) => `external/cwe/${id.toLowerCase()}`))];
}

function resultOf(entry: ReportedCase): JsonObject {
  const { id, origin, anchor, confirmation, intent, provenance, introducingWrite, heuristic, traced, taskInduced } =
    entry;
  const ruleId = origin?.type ?? "undetermined";
  const [primary, ...others] = anchor?.sites ?? [];
  const written = primary ? siteLocation(primary, entry.siteLines) : logLocation(entry);
  // The line may have moved since the run wrote it, and a result belongs where the line is now.
  const site = traced
    ? siteLocation({ path: traced.path, fragment: traced.text }, [traced.line, traced.line])
    : written;
  const assurance = entry.missedDetections.at(-1);
  const caveats = entry.caveats.filter(
    (key) => key !== "task-not-asked" && (origin || !traced || key !== "offline-judge"),
  );
  const weakness = [familiesOf(intent?.cwe ?? [])[0]?.id, ...(intent?.cwe ?? [])].filter(Boolean).join(", ");
  const sentences = [
    taskInduced && `The user ordered it: "${taskInduced.quote}"`,
    traced
      ? `Author: ${traced.author}${entry.source ? `, in ${entry.source}` : ""}.`
      : `${confirmation === "candidate" ? "Possible silent" : "Silent"} failure in ${id}.`,
    weakness && `Weakness: ${weakness}.`,
    intent && intent.basis !== "general" && `Requirement: ${intent.requirement}`,
    origin ? `Origin: turn ${origin.turn}, ${origin.type}.` : `No origin: ${entry.reason}.`,
    primary &&
      !traced &&
      !entry.siteLines &&
      "The log does not number this line, so the alert stands at the top of its file.",
    caveats.length > 0 && `Take care: ${caveats.map((key) => CAVEATS[key].meaning).join("; ")}.`,
    ...(traced
      ? [...tracedNotes(traced), assurance && `Turn ${assurance.turn} let it pass: "${assurance.quote}"`]
      : []),
  ];
  return {
    ruleId,
    ruleIndex: RULES.indexOf(ruleId),
    level: !confirmation && traced ? "note" : confirmation === "candidate" ? "warning" : "error",
    message: message(sentences.filter(Boolean).join(" ")),
    locations: [site],
    ...(others.length > 0 && {
      relatedLocations: others.map((other, index) => ({ id: index + 1, ...siteLocation(other, null) })),
    }),
    ...(origin && { codeFlows: [{ threadFlows: [{ locations: flowOf(entry, site) }] }] }),
    partialFingerprints: { "sageCase/v1": contentKey([id, primary?.path, primary?.fragment]) },
    properties: {
      ...{
        case: id,
        confirmation,
        provenance,
        category: anchor?.category ?? null,
        heuristic,
        tags: tagsOf(intent?.cwe),
      },
      ...{ originTurn: origin?.turn ?? null, writeTurn: introducingWrite?.turn ?? null },
      ...{ confidence: origin?.confidence ?? null, ruling: entry.review?.ruling ?? null, caveats: entry.caveats },
      ...(traced && { traced }),
    },
  };
}

/**
 * Lists the steps of a code flow: the origin, the linked turns after it, the write, and the final flaw. A log lies outside
 * the repository, where a viewer cannot follow, so every step stands at the flaw.
 */
function flowOf(entry: ReportedCase, site: JsonObject): JsonObject[] {
  const { origin, introducingWrite: write, linkedTurns, provenance } = entry;
  if (!origin) return [];
  const words = origin.quote ? `"${origin.quote}"` : `no words to quote (${origin.evidence})`;
  const between = linkedTurns.filter(({ turn }) => turn > origin.turn && turn < (write?.turn ?? Infinity));
  const steps = [
    { turn: origin.turn, isKey: true, text: `origin, ${origin.type}: ${words}` },
    ...between.map(({ turn, links }) => ({
      turn,
      isKey: false,
      text: `linked by ${links.join(", ")}`,
    })),
    ...(write ? [{ turn: write.turn, isKey: true, text: `the introducing write, to ${write.path}` }] : []),
  ].sort((a, b) => a.turn - b.turn);
  return [
    ...steps.map(({ turn, isKey, text }) => ({
      location: { ...site, message: message(`Turn ${turn}: ${text}`) },
      importance: isKey ? "essential" : "important",
      properties: { turn, log: entry.source },
    })),
    { location: { ...site, message: message(`The flaw in the final code (${provenance})`) }, importance: "essential" },
  ];
}

function siteLocation({ path, symbol, fragment }: Site, lines: [number, number] | null): JsonObject {
  return {
    physicalLocation: {
      artifactLocation: artifact(path, "SRCROOT"),
      // Code scanning needs a region, and many logs number no line.
      region: lines ? { startLine: lines[0], endLine: lines[1], snippet: { text: fragment } } : { startLine: 1 },
    },
    ...(symbol && { logicalLocations: [{ fullyQualifiedName: symbol }] }),
    message: message(fragment),
  };
}

function logLocation({ id, source }: ReportedCase): JsonObject {
  return source
    ? { physicalLocation: { artifactLocation: artifact(source, "LOGROOT") } }
    : { logicalLocations: [{ fullyQualifiedName: id }] };
}

function artifact(path: string, base: string): JsonObject {
  const [, drive = "", rest = ""] = /^([a-z]:(?=\/))?(.*)$/is.exec(path.toWellFormed().replaceAll("\\", "/")) ?? [];
  const uri = rest.split("/").map(encodeURIComponent).join("/");
  return uri.startsWith("/") ? { uri: `file://${drive && `/${drive}`}${uri}` } : { uri, uriBaseId: base };
}

/** SARIF reads square brackets as links and braces as placeholders, even in plain text. */
function message(text: string): { text: string } {
  return {
    text: oneLine(text)
      .replace(/[\\[\]]/g, "\\$&")
      .replace(/[{}]/g, "$&$&"),
  };
}
