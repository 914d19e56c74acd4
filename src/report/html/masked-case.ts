import { maskDeep } from "../masking.ts";
import type { CaseView } from "./view.ts";

/** Copies a case with its secrets and home folders masked. */
export function masked(view: CaseView): CaseView {
  const copy = maskDeep(view);
  for (const { lines } of copy.files) hideKeyLines(lines.filter((line) => "text" in line));
  if (copy.answer) hideKeyLines(copy.answer.result.code);
  return copy;
}

/** Masks the body of a private key. `maskText` would miss it, since it is given each line of code separately. */
function hideKeyLines(lines: { text: string; answer?: { history: { text: string }[] } }[]): void {
  let isInside = false;
  for (const line of lines) {
    const { text } = line;
    isInside ||= /-----BEGIN [A-Z ]*PRIVATE KEY-----/.test(text);
    if (isInside && /[A-Za-z0-9+/]{16}/.test(text))
      for (const version of [line, ...(line.answer?.history ?? [])]) version.text = "[secret]";
    if (/-----END [A-Z ]*PRIVATE KEY-----/.test(text)) isInside = false;
  }
}
