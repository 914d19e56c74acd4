import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { readPackageFile } from "../../io/package.ts";
import type { CaseView, Overview } from "./view.ts";

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Ccircle cx='8' cy='8' r='5' fill='none' stroke='%23b3261e' stroke-width='4'/%3E%3C/svg%3E";

/** Compresses a case into text that is safe in HTML and in scripts. The page unpacks it when the case is opened. */
export function pack(view: CaseView): string {
  return gzipSync(JSON.stringify(view)).toString("base64");
}

/** Gives the file for one case in a report's folder. It is a script, because a page opened from disk cannot fetch. */
export function caseScript(position: number, packed: string): string {
  return `sageCase(${position},"${packed}");\n`;
}

/** Builds the HTML document. Its content security policy lets it load its own cases and nothing else. */
export function pageDocument(overview: Overview | null, packedCases: readonly string[] = []): string {
  const script = readPackageFile("dist/page/page.js");
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'${overview?.source.from === "folder" ? " 'self' file:" : ""}`,
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    ...(overview ? [] : ["connect-src 'self'"]),
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="referrer" content="no-referrer">
<title>sage</title>
<link rel="icon" href="${ICON}">
<style>${readPackageFile("dist/page/page.css")}</style>
</head>
<body>
<div id="app"></div>
<noscript>This page needs JavaScript. For a report that does not, run: sage report --format md</noscript>
<script type="application/json" id="overview">${JSON.stringify(overview).replaceAll("<", "\\u003c")}</script>
${packedCases.map((packed, position) => `<script type="text/plain" id="case-${position}">${packed}</script>\n`).join("")}<script>${script}</script>
</body>
</html>
`;
}
