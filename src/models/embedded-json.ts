const MARK = /<\/?think(?:ing)?>|\{\s*"/g;
const TOKEN = /"(?:[^"\\]|\\.)*"|[{}]/g;

/** Finds the JSON objects in a reply, apart from drafts in its thinking. `after` is the text that follows the last. */
export function objectsIn(text: string): { objects: unknown[]; after: string } {
  let objects: unknown[] = [];
  let [end, isThinking] = [0, false];
  for (const { 0: mark, index } of text.matchAll(MARK)) {
    if (index < end) continue;
    if (mark.startsWith("<")) {
      isThinking = !mark.startsWith("</");
      // Some servers put the opening tag in the prompt, so a closing tag ends whatever came before it.
      if (!isThinking) objects = [];
      continue;
    }
    const found = isThinking ? undefined : objectAt(text.slice(index));
    if (!found) continue;
    objects.push(found.value);
    end = index + found.length;
  }
  return { objects, after: text.slice(end) };
}

function objectAt(text: string): { value: unknown; length: number } | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    depth += token === "{" ? 1 : token === "}" ? -1 : 0;
    if (depth > 0) continue;
    try {
      return { value: JSON.parse(text.slice(0, index + 1)), length: index + 1 };
    } catch {
      return undefined;
    }
  }
  return undefined;
}
