import { structuredPatch } from "diff";

/** Makes one file's diff in Git's style. Null stands for a file that is absent. */
export function diffFile(path: string, before: string | null, after: string | null): string {
  if (before === after) return "";
  const { hunks } = structuredPatch(path, path, before ?? "", after ?? "", "", "", { context: 3 });
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  // git ends a name that has a space with a tab.
  const named = (side: string, text: string | null): string =>
    text === null ? "/dev/null" : `${side}/${path}${path.includes(" ") ? "\t" : ""}`;
  return [
    `diff --git a/${path} b/${path}`,
    ...(before === null ? ["new file mode 100644"] : after === null ? ["deleted file mode 100644"] : []),
    ...(hunks.length > 0 ? [`--- ${named("a", before)}`, `+++ ${named("b", after)}`] : []),
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
      ...lines,
    ]),
    "",
  ].join("\n");
}
