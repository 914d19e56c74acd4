/** A diff as git wrote it. A carriage return on its first line is a terminal's or an editor's, and so are the others. */
export function savedPatch(text: string): string {
  return /^[^\n]*\r\n/.test(text) ? text.replaceAll("\r\n", "\n") : text;
}
