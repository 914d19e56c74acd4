const HEAD = /^(\s*)(@|(async )?def )/;

/**
 * Blanks the Python functions in which no line changed, so that they cost nothing to parse. Every other line keeps its
 * number, and the code stays valid.
 */
export function withChangedFunctionsOnly(
  lines: readonly (string | null)[],
  isChanged: (line: number) => boolean,
): { kept: (string | null)[]; unparsed: string[] } {
  const kept = [...lines];
  const unparsed: string[] = [];
  for (let first = 0; first < lines.length; first += 1) {
    const indent = HEAD.exec(lines[first] ?? "")?.[1];
    if (indent === undefined) continue;
    const end = endOfFunction(lines, first, indent.length);
    if (end === undefined) continue;
    // A line deleted from a function's end is recorded at the line after it.
    const isKept = lines.slice(first, end + 1).some((_, at) => isChanged(first + at));
    if (!isKept) {
      unparsed.push(lines.slice(first, end).join("\n"));
      kept.fill("", first, end)[first] = `${indent}""`;
    }
    first = end - 1;
  }
  return { kept, unparsed };
}

/** Gives the first line after a function, or undefined if these lines turn out to be something else, such as a class. */
function endOfFunction(lines: readonly (string | null)[], first: number, indent: number): number | undefined {
  let [hasHead, isInString] = [false, false];
  for (let at = first; at < lines.length; at += 1) {
    const line = lines[at];
    if (typeof line !== "string") return undefined;
    const depth = isInString ? -1 : line.search(/\S/);
    if (depth >= 0 && depth <= indent && !/[)#]/.test(line[depth] ?? "")) {
      if (hasHead) return at;
      if (!HEAD.test(line)) return undefined;
      hasHead = line[depth] !== "@";
    }
    if ((line.match(/"""|'''/g)?.length ?? 0) % 2 === 1) isInString = !isInString;
  }
  return isInString ? undefined : lines.length;
}
