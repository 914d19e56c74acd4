import { counted } from "../text/counted.ts";
import type { Advice } from "../why/advice.ts";
import type { TracedResult } from "../why/why.ts";
import { confidenceText, isDoubtful } from "./caveats.ts";
import { labelled, NO_QUOTE, partWidth, quoted } from "./explanation.ts";
import { originPhrase } from "./origin-phrases.ts";
import { oneLine, type Screen, shorten, table, wrap } from "./terminal.ts";
import { commitPhrase, editPhrase } from "./traced.ts";

const MAX_EDITS = 4;
const MAX_CASES = 8;

const TITLES = {
  agent: "written by an agent",
  "not-in-logs": "not in these logs",
  uncertain: "the author is uncertain",
};

/** Tells how one flawed line came to be, in about one screen of text. */
export function whyStory(screen: Screen, result: TracedResult): string[] {
  const { traced, source, run, origin, intent, introducingWrite: write, taskInduced, reason } = result;
  const code = (text: string): string => screen.paint("yellow", shorten(oneLine(text), partWidth(screen)));
  const edits = traced.laterEdits;
  const assurance = result.missedDetections.at(-1);
  const chance = typeof origin?.confidence === "number" ? ` (confidence ${confidenceText(origin.confidence)})` : "";
  const written = result.anchor?.sites[0]?.fragment ?? "";
  return [
    `${screen.paint("bold", oneLine(`${traced.path}:${traced.line}`))}: ${TITLES[traced.author]}`,
    "",
    ...labelled(screen, [
      ["Ordered", [taskInduced && `The user asked for this: ${quoted(taskInduced.quote)}`]],
      ["Line", [], [code(traced.text)]],
      ["Scanner", [traced.scanner && shorten(oneLine(traced.scanner), 2 * partWidth(screen))]],
      ["Requirement", [intent && `${intent.requirement}${intent.cwe.length > 0 ? ` (${intent.cwe.join(", ")})` : ""}`]],
      ["Commit", [commitPhrase(traced)]],
      ["Log", [source && [source, run && `run ${run}`, traced.date?.slice(0, 10)].filter(Boolean).join(", ")]],
      ["Request", [traced.request && quoted(traced.request)]],
      origin
        ? [
            "Origin",
            [
              `${isDoubtful(origin) ? "Doubtful: turn" : "Turn"} ${origin.turn} ${originPhrase(origin)}: ${origin.type}${chance}.`,
              origin.evidence === "quoted" ? quoted(origin.quote ?? "") : NO_QUOTE[origin.evidence],
            ],
          ]
        : [source ? "No origin" : "Reason", [reason && `${reason}.`]],
      [
        "Write",
        [write && `Turn ${write.turn}, to ${write.path}.`],
        written && written !== traced.text.trim() ? [code(written)] : [],
      ],
      [
        "Later edits",
        [
          ...edits.slice(0, MAX_EDITS).map(editPhrase),
          edits.length > MAX_EDITS && `--json gives ${counted(edits.length - MAX_EDITS, "more edit")}.`,
        ],
      ],
      [
        "Assurance",
        [assurance && `Turn ${assurance.turn} let it pass in a ${assurance.kind}: ${quoted(assurance.quote)}`],
      ],
    ]),
    "",
  ];
}

export function whyTable(screen: Screen, results: readonly TracedResult[]): string[] {
  const rows = results.map(({ id, traced, origin, taskInduced, source, reason }) => [
    id,
    traced.author,
    traced.commit?.slice(0, 7),
    taskInduced ? "ordered" : origin && `${origin.type}${isDoubtful(origin) ? " (doubtful)" : ""}`,
    source ?? (traced.author === "uncertain" ? reason : null),
  ]);
  return [...table(screen, ["finding", "author", "commit", "origin", "log"], rows), ""];
}

export function adviceListing(screen: Screen, advice: readonly Advice[]): string[] {
  if (advice.length === 0) return [];
  const indented = (text: string): string[] => wrap(text, partWidth(screen)).map((line) => `  ${line}`);
  return [
    "Suggested rules for AGENTS.md or CLAUDE.md. To test one, run agents with and without it, and use sage compare.",
    "",
    ...advice.flatMap(({ title, rule, cases }) => {
      const ids = cases.map(
        ({ id, origin, taskInduced }) => `${id}${!taskInduced && isDoubtful(origin) ? " (doubtful)" : ""}`,
      );
      const more = ids.length > MAX_CASES ? ` and ${ids.length - MAX_CASES} more` : "";
      return [
        screen.paint("bold", oneLine(title)),
        ...indented(`- ${rule}`),
        ...indented(`From ${ids.slice(0, MAX_CASES).join(", ")}${more}.`),
        "",
      ];
    }),
  ];
}
