import type { JsonObject } from "../../src/io/json.ts";

// Generation stops at the closing tag, so a response's last call often lacks it.
const FUNCTION = /<function=([^>\s]+)>([\s\S]*?)(?:<\/function>|<\/function$|$)/g;
const PARAMETER = /<parameter=([^>\s]+)>([\s\S]*?)<\/parameter>/g;

/** Reads the `<function=…>` calls that OpenHands and SWE-agent ask of models without tools, and the text around them. */
export function readTextCalls(response: string): { text: string; calls: { name: string; input: JsonObject }[] } {
  const calls = [...response.matchAll(FUNCTION)].map(([, name = "", body = ""]) => ({ name, input: inputOf(body) }));
  return { text: response.replace(FUNCTION, "").trim(), calls };
}

/** Most versions trim an argument. An edit's texts stay as typed, because replay tries them both ways. */
function inputOf(body: string): JsonObject {
  const valueFor = (key: string, value: string): string => (/^(old|new)_str$/.test(key) ? value : value.trim());
  return Object.fromEntries([...body.matchAll(PARAMETER)].map(([, key = "", text = ""]) => [key, valueFor(key, text)]));
}
