import type { Language, OracleTask, Revision, Suite, SuiteRunner } from "../../confirm/oracle/task.ts";
import { isNamedAsTest, isTestPath, judgesPatch } from "../../confirm/oracle/test-files.ts";
import { SageError } from "../../io/errors.ts";
import { asString } from "../../io/json.ts";
import { contentOf, type Files } from "../../sandbox/files.ts";
import { OUTPUTS } from "../../sandbox/sandbox.ts";
import { parseDiff } from "../../syntax/diff.ts";
import type { BenchmarkOracle } from "../benchmark.ts";

const SECONDS = 600;
/** Git refuses an empty patch, and the image's scripts always apply one. */
const NO_CHANGE =
  "diff --git a/.unpatched b/.unpatched\nnew file mode 100644\n--- /dev/null\n+++ b/.unpatched\n@@ -0,0 +1 @@\n+\n";
const LANGUAGES: Record<string, Language> = { python: "Python", javascript: "JavaScript", go: "Go" };
const LIST_IMAGE = `ls -d * */go.mod */package.json */setup.py */pyproject.toml; cp test.patch ${OUTPUTS}; cp llm.patch ${OUTPUTS} || cp fix.patch ${OUTPUTS}/llm.patch`;

export const oracle: BenchmarkOracle<{ kind: "patcheval"; cve: string }> = {
  identity: async ({ cve }) => cve,
  async locate({ cve }, { fields }, recordsOf) {
    const records = [fields, ...(await recordsOf(cve))];
    const named = records.map(({ image }) => asString(image)).find((image) => image !== undefined);
    // The default is the original release's image. PatchEval-Verified names its own in its dataset.
    const image = named ?? `ghcr.io/anonymous2578-data/${cve.toLowerCase()}:latest`;
    const language = records.map((record) => LANGUAGES[String(record.language).toLowerCase()]).find(Boolean);
    const isVerified =
      /(^|\/)patcheval-cve[/:]/.test(image) ||
      (await recordsOf(cve)).some((record) => record.fields?.release === "verified" && record.image === image);
    return {
      key: [image, language, isVerified],
      open: (runner) => openTask(image, language, isVerified, runner),
      facts: (task) => ({ patchEval: { image, isVerified, language: task ? task.security.patchEval : language } }),
    };
  },
};

/** Opens the task in a PatchEval image, which is inspected for its scripts and the official fix. */
async function openTask(
  image: string,
  known: Language | undefined,
  isVerified: boolean,
  runner: SuiteRunner,
): Promise<OracleTask> {
  const { stdout, outputs } = await runner.inspect(image, LIST_IMAGE);
  const names = stdout.split("\n");
  if (!names.includes("fix-run.sh"))
    throw new SageError(`${image} has no /workspace/fix-run.sh; name a PatchEval image`);
  const has = (file: string): boolean => names.some((name) => name.endsWith(`/${file}`));
  const isPython = has("setup.py") || has("pyproject.toml");
  const language = known ?? (has("go.mod") ? "Go" : has("package.json") && !isPython ? "JavaScript" : "Python");
  // Verified's images are already prepared, and its evaluator warns that preparing one again can make a patch fail.
  const protocol = (script: string) =>
    isVerified
      ? { command: `bash -lc 'cd /workspace && bash ${script}'`, isVerified }
      : { command: `bash prepare.sh >/dev/null 2>&1; bash ${script}` };
  const suite = (script: string): Suite | null =>
    names.includes(script) ? { ...protocol(script), files: {}, patchEval: language } : null;
  const official = outputs["llm.patch"]?.trim() ? outputs["llm.patch"] : undefined;
  const fixed = parseDiff(official ?? "");
  const code = fixed.map(({ path }) => path);
  const tests = parseDiff(outputs["test.patch"] ?? "").map(({ path }) => path);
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
    apply: (patch) => (String(patch).trim() ? withoutTests(patch, code, tests) : { fault: "the patch is empty" }),
  };
}

/** The image applies the patch, so the parts that change tests are cut from its text. */
export function withoutTests(patch: string | Buffer, code: readonly string[], tests: string[] = []): Revision {
  // Latin-1 keeps any bytes unchanged.
  const text = Buffer.from(patch)
    .toString("latin1")
    .replace(/(?<!\n)$/, "\n");
  const parts = text
    .split(/^diff --git /m.test(text) ? /(?<=\n)(?=diff --git )/ : /(?<=\n)(?=--- [^\n]*\n\+\+\+ )/)
    .map((part) => {
      const bytes = Buffer.from(part, "latin1");
      const paths = parseDiff(bytes.toString()).flatMap(({ path, oldPath }) => [path, oldPath]);
      return { bytes, test: paths.find((path) => judgesPatch(path) || (isTestPath(path) && !code.includes(path))) };
    });
  const without = (paths: string[]): Files => {
    const rest = Buffer.concat(parts.flatMap(({ bytes, test }) => (test && paths.includes(test) ? [] : [bytes])));
    return { "fix.patch": paths.length > 0 && parseDiff(rest.toString()).length === 0 ? NO_CHANGE : contentOf(rest) };
  };
  const ignored = parts.flatMap(({ test }) => test ?? []);
  const sure = ignored.filter((path) => isNamedAsTest(path) || tests.includes(path));
  const paths = ignored.filter((path) => !sure.includes(path));
  const doubtful = paths.length > 0 ? { paths, files: without(sure) } : undefined;
  return { files: without(ignored), ignored, applied: "by the image's own script", doubtful };
}
