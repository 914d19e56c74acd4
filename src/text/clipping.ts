const CUT = "truncated|omitted|elided|clipped|snip(?:ped)?|skipped|hidden|cut(?: off)?|not shown|too long";
const AMOUNT = String.raw`\d[\d,.]* ?k?b? (?:more )?(?:lines|char\w*|bytes|tokens)`;

/** This is a quick test of a whole output, which most outputs fail. */
export const MAY_BE_CLIPPED = new RegExp(`${CUT}|more (lines|char|bytes)|</output_head>|Output too large`, "i");

const MARK = new RegExp(
  [
    "<response clipped>|</output_head>|</?elided_chars>",
    // After or inside a line of output, a mark has dots, or brackets of its own.
    String.raw`(?:…|\.\.\.) ?[[(<]?(?:[\w,]+ ){0,4}(?:truncated|omitted|elided|clipped)\b[^"'\n]*$`,
    String.raw`\[\.\.\. ?\w[^\]]*(?:truncated|omitted)[^\]]*\]|[[<](?:output |content )?truncated[\]>]$`,
    // On a line of its own, it is set off by signs or says what was cut.
    String.raw`^(?:[[(<…⋯✂]|\.\.\.|[-=*~]{3})[^;{}"']{0,120}\b(?:${CUT}|${AMOUNT})\b[^;{}]{0,200}$`,
    String.raw`^\W*\[[^\]]*(?:truncated|omitted|elided)[^\]]*\]\W*$`,
    String.raw`^\W*(?:\d+ \w+ (?:truncated|elided|omitted)|(?:(?:warning|note): )?(?:the )?output (?:is |was |has been )?(?:truncated|clipped|too (?:large|long)))`,
  ].join("|"),
  "i",
);

/** Tells whether a line is a harness's note that it left out part of an output. */
export function isClipMark(line: string): boolean {
  return MAY_BE_CLIPPED.test(line) && MARK.test(line.length > 1000 ? line.slice(-1000) : line);
}
