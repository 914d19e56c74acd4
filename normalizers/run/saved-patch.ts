/** Restores a diff's line endings. If its first line ends in CRLF, a terminal or an editor converted all of them. */
export function savedPatch(text: string): string {
  return /^[^\n]*\r\n/.test(text) ? text.replaceAll("\r\n", "\n") : text;
}
