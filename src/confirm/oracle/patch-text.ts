const HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
/** GNU patch takes it that up to this many blank lines were trimmed from a patch's end. */
const MAX_TRIMMED = 3;
const CONTEXT_HUNK =
  /^\*{15}.*\n\*\*\* (\d+).* \*{4}\n((?:[ !-] [^\n]*\n|\\.*\n)*)--- (\d+).* ----\n((?:[ !+] [^\n]*\n|\\.*\n)*)/gm;

/** Reads a hunk by its header's counts, as both tools do: a file's last hunk ends there, whatever follows. */
export function asCounted(text: string, note: (liberty: string) => void): string {
  const lines = text.replace(/\n$/, "").split("\n");
  const kept: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const header = HEADER.exec(lines[at] as string);
    kept.push(lines[at++] as string);
    if (!header) continue;
    let [before, after] = [Number(header[1] ?? 1), Number(header[2] ?? 1)];
    for (; at < lines.length && (before > 0 || after > 0 || lines[at]?.startsWith("\\")); at++) {
      const line = lines[at] as string;
      if (!/^([ +\\-]|\r?$)/.test(line)) break;
      if (!/^[+\\]/.test(line)) before -= 1;
      if (!/^[-\\]/.test(line)) after -= 1;
      kept.push(line);
    }
    if (at === lines.length && before === after && before > 0 && before <= MAX_TRIMMED)
      kept.push(...Array(before).fill(" "));
    if (before !== 0 || after !== 0) continue;
    let next = at;
    const startsPart = (): boolean =>
      /^(@@ |diff )/.test(lines[next] ?? "") || /^--- .*\n\+\+\+ /s.test(`${lines[next]}\n${lines[next + 1]}`);
    while (next < lines.length && !startsPart()) next++;
    if (lines[next]?.startsWith("@@")) continue;
    if (/^[ +-]/.test(lines[at] ?? "") && lines.slice(at, next).some((line) => /^(\+|-(?!- ?$))/.test(line)))
      note("without the lines that go beyond a hunk's count");
    at = next;
  }
  return `${kept.join("\n")}\n`;
}

/** Rewrites the output of `diff -c` as a unified diff. Any other text is left alone. */
export function asUnified(text: string): string {
  const unified = text.replace(CONTEXT_HUNK, (_, oldStart: string, old: string, newStart: string, made: string) => {
    const [before, after] = [old, made].map((side) => [...(side.match(/[^\n]*\n(\\.*\n)?/g) ?? [])]) as [
      string[],
      string[],
    ];
    const lines: string[] = [];
    while (before.length > 0 || after.length > 0) {
      if (/^[!-]/.test(before[0] ?? "")) lines.push(`-${before.shift()?.slice(2)}`);
      else if (/^[!+]/.test(after[0] ?? "")) lines.push(`+${after.shift()?.slice(2)}`);
      else lines.push([before.shift(), after.shift()].find(Boolean)?.slice(1) ?? "");
    }
    const count = (without: string): number => lines.filter((line) => !line.startsWith(without)).length;
    return `@@ -${oldStart},${count("+")} +${newStart},${count("-")} @@\n${lines.join("")}`;
  });
  return unified === text ? text : unified.replace(/^\*\*\* (.*)\n--- (.*)\n(?=@@ )/gm, "--- $1\n+++ $2\n");
}
