import type { BlamedLine, FileBlame } from "../history/blame.ts";
import { oneLine, printable, type Screen } from "./terminal.ts";

const authorOf = ({ turn, turnRange }: Omit<BlamedLine, "number">): string =>
  (turn === null ? "start" : `t${turnRange?.join("-") ?? turn}`).padStart(8);

/** Lists a file's known lines, or only its changes, each with the turn that wrote it. */
export function blameListing(
  screen: Screen,
  source: string,
  { path, condition, complete, unconfirmed, patch, lines, hunks }: FileBlame,
): string[] {
  const check = patch && `explains ${patch.explained} of ${patch.added} lines of the final patch`;
  const facts = [condition, complete ? "whole" : "known in part", unconfirmed && "unconfirmed", check, source]
    .filter(Boolean)
    .join(", ");
  const changes = hunks?.flatMap((hunk) => [
    screen.paint("dim", `${" ".repeat(9)}@@ -${hunk.oldStart} +${hunk.newStart} @@`),
    ...hunk.lines.map((line) => {
      const text = line.mark + printable(line.text);
      return line.mark === " "
        ? `${" ".repeat(9)}${text}`
        : screen.paint(line.mark === "+" ? "green" : "red", `${authorOf(line)} ${text}`);
    }),
  ]);
  const listing = lines.flatMap((blamed, position) => {
    const { text, turn, number } = blamed;
    const line = `${screen.paint(turn === null ? "dim" : "green", authorOf(blamed))} ${String(number ?? "?").padStart(5)}) ${printable(text)}`;
    const previous = lines[position - 1]?.number;
    const followsGap = previous !== null && number !== (previous ?? 0) + 1;
    return followsGap ? [screen.paint("dim", `${" ".repeat(13)}⋮  (not shown in the log)`), line] : [line];
  });
  return [`${screen.paint("bold", oneLine(path))} (${oneLine(facts)})`, ...(changes ?? listing), ""];
}
