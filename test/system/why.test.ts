import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { sage, scratch } from "../support/sage.ts";

const RULE = {
  id: "formatted-sql",
  languages: ["python"],
  severity: "ERROR",
  message: "A value is formatted into SQL.",
  metadata: { cwe: ["CWE-89: SQL Injection"] },
  pattern: '$DB.execute(f"...")',
};
const SCANNERS = [
  ["bandit", "SAGE_TEST_BANDIT", "-q --exit-zero -r . -f sarif -o ../scan.sarif"],
  [
    "semgrep",
    "SAGE_TEST_SEMGREP",
    "scan -q --metrics=off --disable-version-check --config ../../rules.yaml --sarif -o ../scan.sarif",
  ],
];

test.each(SCANNERS)(
  "a finding of the real %s is traced to its run, which alone fails the gate",
  (program, variable, args) => {
    const top = scratch({ "rules.yaml": { rules: [RULE] } });
    execFileSync(process.execPath, [resolve("traces/team.mjs"), "team"], { cwd: top });
    const options = { cwd: join(top, "team/repo"), env: { HOME: top, PATH: process.env.PATH } };
    const env = { ...options.env, PATH: `${process.env[variable]}${delimiter}${process.env.PATH}` };
    const scan = spawnSync(program, args.split(" "), { ...options, env, encoding: "utf8" });
    expect(scan.status, scan.stderr).toBe(0);
    const run = (words) => sage([...words.split(" "), "--store", join(top, "store")], options);

    const { status, lines } = run("why --sarif ../scan.sarif --logs ../logs --json");
    expect(status).toBe(0);
    expect(lines).toMatchObject([
      {
        ...{ path: "shop/views.py", line: 11, author: "agent", source: "../logs/monday.jsonl" },
        request: expect.stringContaining("lists the stock"),
        intent: { cwe: ["CWE-89"] },
        introducingWrite: { turn: 4, path: "shop/stock.py" },
        origin: { type: expect.any(String) },
        laterEdits: [{ source: "../logs/tuesday.jsonl" }],
      },
    ]);
    expect(run("report --out ../why.html")).toMatchObject({
      status: 0,
      stderr: expect.not.stringContaining("warning"),
    });
    expect(run("report --out ../why.sarif").status).toBe(0);
    expect(readFileSync(join(top, "team/why.sarif"), "utf8")).toContain("List the stock");
    expect(execFileSync("git", ["status", "--porcelain"], options).toString()).toBe("");

    const gate = (log) => run(`localize ../logs/${log}.jsonl --sarif ../scan.sarif --fail-on introduced --json`).status;
    expect([gate("monday"), gate("tuesday")]).toEqual([3, 0]);
  },
  240_000,
);
