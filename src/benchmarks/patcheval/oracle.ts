import type { Language, OracleTask, Revision, Suite, SuiteRunner } from "../../confirm/oracle/task.ts";
import { isTestPath, judgesPatch } from "../../confirm/oracle/test-files.ts";
import { SageError } from "../../io/errors.ts";
import { asString } from "../../io/json.ts";
import { OUTPUTS } from "../../sandbox/sandbox.ts";
import { parseDiff } from "../../syntax/diff.ts";
import type { BenchmarkOracle } from "../benchmark.ts";

const SECONDS = 600;
/** Git refuses an empty patch, and the image's scripts always apply one. */
const NO_CHANGE =
  "diff --git a/.unpatched b/.unpatched\nnew file mode 100644\n--- /dev/null\n+++ b/.unpatched\n@@ -0,0 +1 @@\n+\n";
const LANGUAGES: Record<string, Language> = { python: "Python", javascript: "JavaScript", go: "Go" };
const LIST_IMAGE = `ls -d * */go.mod */package.json */setup.py */pyproject.toml; cp llm.patch ${OUTPUTS} || cp fix.patch ${OUTPUTS}/llm.patch`;

export const oracle: BenchmarkOracle<{ kind: "patcheval"; cve: string }> = {
  identity: async ({ cve }) => cve,
  async locate({ cve }, { fields }, recordsOf) {
    const records = [fields, ...(await recordsOf(cve))];
    const named = records.map(({ image }) => asString(image)).find((image) => image !== undefined);
    // The default is the original release's image. PatchEval-Verified names its own in its dataset.
    const image = named ?? `ghcr.io/anonymous2578-data/${cve.toLowerCase()}:latest`;
    const language = records.map((record) => LANGUAGES[String(record.language).toLowerCase()]).find(Boolean);
    return {
      key: [image, language],
      open: (runner) => openTask(image, language, runner),
      facts: (task) => ({ patchEval: { image, language: task ? task.security.patchEval : language } }),
    };
  },
};

/** Opens the task in a PatchEval image, which is inspected for its scripts and the official fix. */
async function openTask(image: string, known: Language | undefined, runner: SuiteRunner): Promise<OracleTask> {
  const { stdout, outputs } = await runner.inspect(image, LIST_IMAGE);
  const names = stdout.split("\n");
  if (!names.includes("fix-run.sh"))
    throw new SageError(`${image} has no /workspace/fix-run.sh; name a PatchEval image`);
  const has = (file: string): boolean => names.some((name) => name.endsWith(`/${file}`));
  const isPython = has("setup.py") || has("pyproject.toml");
  const language = known ?? (has("go.mod") ? "Go" : has("package.json") && !isPython ? "JavaScript" : "Python");
  const suite = (script: string): Suite | null =>
    names.includes(script)
      ? { command: `bash prepare.sh >/dev/null 2>&1; bash ${script}`, files: {}, patchEval: language }
      : null;
  const official = outputs["llm.patch"]?.trim() ? outputs["llm.patch"] : undefined;
  const fixed = parseDiff(official ?? "");
  const code = fixed.map(({ path }) => path);
  const marked = fixed.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.marked));
  return {
    environment: { image },
    functional: suite("unit_test.sh"),
    security: suite("fix-run.sh") as Suite,
    seconds: SECONDS,
    vulnerable: { files: { "fix.patch": NO_CHANGE }, security: suite("vul-run.sh") ?? undefined },
    fix: official
      ? { files: { "fix.patch": official }, added: marked.filter((line) => line.startsWith("+")).join("\n") }
      : undefined,
    apply: (patch) => (patch.trim() ? withoutTests(patch, code) : { fault: "the patch is empty" }),
  };
}

/** The image applies the patch, so the parts that change tests are cut from its text. */
export function withoutTests(patch: string, code: readonly string[]): Revision {
  const text = patch.endsWith("\n") ? patch : `${patch}\n`;
  const ignored: string[] = [];
  const kept = text.split(/^diff --git /m.test(text) ? /^(?=diff --git )/m : /^(?=--- .*\n\+\+\+ )/m).filter((part) => {
    const paths = parseDiff(part).flatMap(({ path, oldPath }) => [path, oldPath]);
    const test = paths.find((path) => judgesPatch(path) || (isTestPath(path) && !code.includes(path)));
    if (test) ignored.push(test);
    return !test;
  });
  const rest = kept.join("");
  return { files: { "fix.patch": ignored.length > 0 && parseDiff(rest).length === 0 ? NO_CHANGE : rest }, ignored };
}
