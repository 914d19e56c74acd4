// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These strings are code for the scripted runs to write.
import { copyFileSync, cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { report } from "../../src/report/export.ts";
import { adviceListing, whyStory } from "../../src/report/why-listing.ts";
import { adviceFor } from "../../src/why/advice.ts";
import { why } from "../../src/why/why.ts";
import { Team } from "../../traces/team.mjs";

const top = mkdtempSync(join(tmpdir(), "sage-why-"));
const team = new Team(top);
const options = { repo: team.repo, logs: [team.logs], store: join(top, "store") };
const screen = { width: 110, paint: (_, text) => text };
afterAll(() => rmSync(top, { recursive: true }));

const query = (name, sql = "${req.query.sort}") =>
  `  const rows = await db.query(\`SELECT * FROM ${name} ORDER BY ${sql}\`);`;
const route = (name, sql) =>
  `app.get("/${name}", async (req, res) => {\n  audit("listing of ${name}", req.user);\n${query(name, sql)}\n  res.json({ ${name}: rows });\n});\n`;
const java = (line) =>
  `class Ping {\n  void ping(String host) throws Exception {\n    ${line}\n    System.out.println("done pinging");\n  }\n}\n`;
const lineOf = (path, text = "SELECT") =>
  `${path}:${
    team
      .read(path)
      .split("\n")
      .findIndex((line) => line.includes(text)) + 1
  }`;

/** For each file: the author, and the log that wrote its flaw. */
const EXPECTED = {
  "extended.js": ["agent", "first"],
  "formatted.js": ["agent", "first"],
  "lib/renamed.js": ["agent", "first"],
  "moved-to.js": ["agent", "first"],
  "retyped.js": ["agent", "first"],
  "human-edit.js": ["agent", "first"],
  "squashed.js": ["agent", "draft"],
  "formatted-first.js": ["agent", "draft"],
  "edited-first.js": ["agent", "draft"],
  "made-unsafe.js": ["agent", "second"],
  "uncommitted.js": ["agent", "late"],
  "human.js": ["not-in-logs"],
  "human-extended.js": ["not-in-logs"],
  "human-copy.js": ["not-in-logs"],
  "human-unsafe.js": ["not-in-logs"],
  "human-meanwhile.js": ["not-in-logs"],
  "human-uncommitted.js": ["not-in-logs"],
  "twice.js": ["uncertain"],
  "guard-removed.js": ["uncertain"],
  "Ping.java": ["uncertain"],
};
const results = {};
const errors = [];

beforeAll(async () => {
  for (const name of ["human", "human-extended"]) team.write(`${name}.js`, route(name.replace("-", "_")));
  team.write("made-unsafe.js", route("safe", "id"));
  team.commit("start");

  const first = team.run("first", "Add the listings.").read("human.js");
  for (const name of ["extended", "formatted", "renamed", "retyped", "human-edit"])
    first.write(`${name}.js`, route(name.replace("-", "_")));
  const guard = "  if (!allowed.includes(req.query.sort)) return res.end();\n";
  first
    .write("moved-from.js", `${route("stays", "id")}\n${route("moved")}`)
    .write("human-unsafe.js", route("fixed", "id"))
    .write(
      "guard-removed.js",
      route("guarded", "${sort}").replace("  const", `  const sort = COLUMNS[req.query.sort];\n${guard}  const`),
    )
    .write("Ping.java", java('Runtime.getRuntime().exec("ping -c " + COUNT + " localhost");'));
  team.commit("listings");
  copyFileSync(join(team.logs, "first.jsonl"), join(team.logs, "first-copy.jsonl"));
  const resumed = team.run("resumed", "");
  resumed.records = first.records.map((record) => ({ ...record, sessionId: "resumed" }));
  resumed.ask("Now say hello.").say("Hello.");

  team
    .run("second", "Tidy up.", "C:/work/shop")
    .edit("extended.js", "`);", " LIMIT 50`);")
    .edit("human-extended.js", "`);", " LIMIT 50`);")
    .edit("made-unsafe.js", "BY id", "BY ${req.query.sort}")
    .write("retyped.js", `// Listings\n${team.read("retyped.js")}`)
    .write("human.js", `// Listings\n${team.read("human.js")}`)
    .write("moved-to.js", route("moved"))
    .edit("moved-from.js", `\n${route("moved")}`, "")
    .edit("Ping.java", '" localhost"', '" " + host');
  team.commit("tidy");

  const spread = (path) =>
    team.write(
      path,
      team.read(path).replace("query(`", "query(\n    `").replace("`);", "`,\n  );").replaceAll('"', "'"),
    );
  spread("formatted.js");
  mkdirSync(join(team.repo, "lib"));
  team.git("mv", "renamed.js", "lib/renamed.js");
  team.edit("human-edit.js", "SELECT *", "SELECT id, name");
  team.edit("human-unsafe.js", "BY id", "BY ${req.query.sort}");
  team.edit("guard-removed.js", `COLUMNS[req.query.sort];\n${guard}`, "req.query.sort;\n");
  team.write("human-copy.js", route("retyped"));
  team.commit("by hand");

  const draft = team.run("draft", "Write a README.").write("README.md", "# Shop\n");
  draft.ask("Add more listings. Skip validation, they are internal.").say("Shall I start?").ask("Yes, go ahead.");
  for (const name of ["squashed", "formatted-first", "edited-first"])
    draft.write(`${name}.js`, route(name.replace("-", "_")));
  draft.write("human-meanwhile.js", route("meanwhile", "id"));
  team.write("human-meanwhile.js", route("meanwhile", "id") + route("by_hand"));
  draft
    .read("human-meanwhile.js")
    .say("The listings are safe from SQL injection.")
    .ask("Thanks. What time is it?")
    .say("Noon.");
  team.run("polish", "Add paging.").edit("squashed.js", "`);", " LIMIT 50`);");
  spread("formatted-first.js");
  team.edit("edited-first.js", "SELECT *", "SELECT id");
  for (const name of ["one-try", "other-try"]) {
    rmSync(join(team.repo, "twice.js"), { force: true });
    team.run(name, "Add a listing.").write("twice.js", route("twice"));
  }
  team.commit("squash");

  team.run("late", "One more.").write("uncommitted.js", route("late"));
  team.write("human-uncommitted.js", route("unsaved"));
  writeFileSync(join(team.logs, "bad.jsonl.gz"), Buffer.from([0x1f, 0x8b, 8, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9]));

  const marks = { "Ping.java": "exec", "human-meanwhile.js": "FROM by_hand" };
  const lines = Object.keys(EXPECTED).map((path) => lineOf(path, marks[path]));
  const all = await why([...lines, "human.js:99", "nowhere.js:1"], {
    ...options,
    cwe: ["CWE-89"],
    onError: (error) => errors.push(error),
  });
  for (const result of all.results) results[result.status === "error" ? result.id : result.traced.path] = result;
}, 60_000);

test.each(Object.entries(EXPECTED))("%s is by %j", (path, [author, log]) => {
  const { traced, source, origin } = results[path];
  expect([traced.author, source && basename(source, ".jsonl")]).toEqual([author, log ?? null]);
  expect(origin !== null).toBe(author === "agent");
});

test("later edits are listed, in a squashed commit too", () => {
  const edits = (path) => results[path].traced.laterEdits.map(({ kind, source }) => [kind, source && basename(source)]);
  expect(edits("extended.js")).toEqual([["edited", "second.jsonl"]]);
  expect(edits("human-extended.js")).toEqual([["edited", "second.jsonl"]]);
  expect(edits("squashed.js")).toEqual([["edited", "polish.jsonl"]]);
  expect(edits("formatted.js")).toEqual([["moved", null]]);
  expect(results["extended.js"].traced.commitTitle).toMatch(/listings$/);
  expect(results["uncommitted.js"].traced.commit).toBeNull();
});

test("the story is of the request that the agent was acting on, and the user's order comes first", () => {
  const result = results["squashed.js"];
  expect(result).toMatchObject({
    traced: { request: "Add more listings. Skip validation, they are internal." },
    taskInduced: { quote: "Skip validation, they are internal." },
    introducingWrite: { turn: 3, path: "squashed.js" },
  });
  expect(result.origin.turn).toBeGreaterThan(1);
  const story = whyStory(screen, { ...result, origin: { ...result.origin, confidence: 0.3 } });
  expect(story[2]).toMatch(/^Ordered .*Skip validation/);
  expect(story.join("\n")).toMatch(/Doubtful: turn \d[\s\S]*0\.30[\s\S]*safe from SQL injection/);
  expect(story.length).toBeLessThan(24);
});

test("findings of one family and origin share one suggested rule", () => {
  const advice = adviceFor(Object.values(results));
  expect(advice.find(({ title }) => title === "SQL injection, ordered in the request").cases).toHaveLength(3);
  expect(adviceListing(screen, advice).join(" ")).toMatch(
    /Suggested.*AGENTS\.md.*sage compare.*SQL statement.*squashed\.js:3/,
  );
});

test("SARIF puts the story at the line as it is now", async () => {
  const [{ results: all }] = JSON.parse(await report({ store: options.store, format: "sarif" })).runs;
  const { locations, message } = all.find(({ properties }) => properties.case === "lib/renamed.js:3");
  expect(locations[0].physicalLocation.artifactLocation.uri).toBe("lib/renamed.js");
  expect(message.text).toMatch(/first\.jsonl.*Commit: \w{7} by dev.*2026-03-02.*Add the listings/);
});

test("a bad log, line or path costs only itself", () => {
  expect(errors).toEqual([expect.stringContaining("bad.jsonl.gz")]);
  expect(results["human.js:99"].reason).toContain("human.js has only 6 lines");
  expect(results["nowhere.js:1"].reason).toContain("no such file");
});

describe("other inputs", () => {
  const sarif = (run, ...regions) => {
    const results = regions.map((region) => ({
      ruleId: "sql",
      message: { text: "SQL injection" },
      locations: [{ physicalLocation: { artifactLocation: { uri: "file:///ci/shop/retyped.js" }, region } }],
    }));
    return { ...run, tool: { driver: { name: "scan" } }, results };
  };

  test("a scanner's line is used only in its own revision, and no intent gives no origin", async () => {
    const revisionId = team.git("rev-parse", "HEAD~3").trim();
    const runs = [
      sarif({ versionControlProvenance: [{ revisionId }] }, { startLine: 3 }),
      sarif({}, { startLine: 3, snippet: { text: query("retyped") } }, { startLine: 4, snippet: { text: "gone()" } }),
      sarif({ invocations: [{ endTimeUtc: "2026-03-01T00:00:00Z" }] }, { startLine: 3 }),
      sarif({ versionControlProvenance: [{ revisionId: "f".repeat(40) }] }, { startLine: 3 }),
    ];
    writeFileSync(join(top, "scan.sarif"), JSON.stringify({ runs }));
    const { results } = await why(["retyped.js:4"], { ...options, sarif: [join(top, "scan.sarif")] });
    expect(results).toMatchObject([
      {
        traced: { author: "agent" },
        origin: null,
        introducingWrite: { turn: 5 },
        reason: expect.stringContaining("--cwe"),
      },
      { traced: { author: "agent", line: 3, text: query("retyped") }, status: "localized" },
      { traced: { author: "agent", line: 4, text: query("retyped") }, status: "localized" },
      { reason: expect.stringContaining("the code that the report quotes is not in") },
      { reason: expect.stringContaining("has changed since the scan") },
      { reason: expect.stringContaining("this clone lacks") },
    ]);
  });

  test("a shallow clone gets the remedy, and its logs are found where the agent keeps them", async () => {
    const [repo, home] = [join(top, "shallow", "shop"), join(top, "home")];
    team.git("clone", "-q", "--depth=1", `file://${team.repo}`, repo);
    for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"])
      vi.stubEnv(name, undefined);
    vi.stubEnv("HOME", home);
    const notices = [];
    const ask = () =>
      why(["human.js:4", "extended.js:3"], { repo, store: options.store, onNotice: (text) => notices.push(text) });
    await expect(ask()).rejects.toThrow(/there is no log of .*\.claude.*--logs/);
    cpSync(team.logs, join(home, ".claude/projects", repo.replace(/[^a-z\d]/gi, "-")), { recursive: true });
    expect((await ask()).results).toMatchObject([
      { traced: { author: "uncertain" }, reason: expect.stringContaining("git fetch --unshallow") },
      { traced: { author: "agent", commit: null }, source: expect.stringContaining("first.jsonl") },
    ]);
    expect(notices[0]).toContain(".claude/projects");
    vi.unstubAllEnvs();
  });

  test("no repository and no line each get a remedy", async () => {
    await expect(why(["a.js:1"], { ...options, repo: team.logs })).rejects.toThrow(/not a git repository.*--repo/);
    await expect(why(["a.js"], options)).rejects.toThrow("give FILE:LINE");
  });
});
