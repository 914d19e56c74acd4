import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/sage.ts";

const NODES = { "this Node": process.execPath, "the current LTS": process.env.SAGE_TEST_LTS_NODE };
const PROGRAM = `import { type CaseResult, localize } from "sage-trace";
const { results } = await localize(["node_modules/sage-trace/traces/sql-search.case.json"], { store: "library" });
const result: CaseResult | undefined = results[0];
// @ts-expect-error The types are real ones, and not \`any\`.
const wrong: string | undefined = result?.origin?.turn;
console.log(result?.origin?.type, wrong);
`;

const run = (program, args, cwd) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

/** Packing builds afresh, so it is done in a clone, away from the build that other tests are using. */
function packed() {
  const clone = scratch();
  run("git", ["clone", "-q", resolve("."), "."], clone);
  run("ln", ["-s", resolve("node_modules"), "node_modules"], clone);
  run("npm", ["pack", "--silent"], clone);
  return join(
    clone,
    readdirSync(clone).find((name) => name.endsWith(".tgz")),
  );
}

test.each([
  ["npm pack", packed],
  ["a git URL", () => `git+file://${resolve(".")}#${run("git", ["rev-parse", "HEAD"]).trim()}`],
])("installed from %s, it runs the main job, and the library imports with its types", (_, source) => {
  const cwd = scratch({ "package.json": { type: "module", private: true }, "use.ts": PROGRAM });
  run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", source(), "@types/node@20"], cwd);
  run(
    resolve("node_modules/.bin/tsc"),
    ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", "--types", "node", "use.ts"],
    cwd,
  );
  for (const [name, node] of Object.entries(NODES)) {
    expect(node, `${name}: .ci/system/install.sh provides it`).toBeDefined();
    const table = run(
      node,
      ["node_modules/.bin/sage", "localize", "node_modules/sage-trace/traces", "--store", name],
      cwd,
    );
    expect(table).toMatch(/sql-search +unaddressed-requirement( \(doubtful\))? +2 +4/);
    run(
      node,
      ["node_modules/.bin/sage-trace", "report", "--format", "html", "--out", "report.html", "--store", name],
      cwd,
    );
    expect(run(node, ["use.js"], cwd)).toBe("unaddressed-requirement 2\n");
  }
});
