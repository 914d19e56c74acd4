// Scripts a small team's history: a git repository, and the Claude Code logs of the runs that wrote it.
// usage: node traces/team.mjs FOLDER

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** A repository in `FOLDER/repo` and its logs in `FOLDER/logs`, on a clock that moves ten minutes with each step. */
export class Team {
  time = Date.parse("2026-03-02T09:00:00Z");

  constructor(folder) {
    [this.repo, this.logs] = ["repo", "logs"].map((name) => join(folder, name));
    for (const path of [this.repo, this.logs]) mkdirSync(path, { recursive: true });
    this.git("init", "-q");
  }

  now() {
    this.time += 600_000;
    return new Date(this.time).toISOString();
  }

  git(...args) {
    const settings = ["user.name=dev", "user.email=dev@example.com", "commit.gpgSign=false", "core.hooksPath=none"];
    const date = this.now();
    const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    const options = { cwd: this.repo, env, encoding: "utf8" };
    return execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], options);
  }

  read(path) {
    return readFileSync(join(this.repo, path), "utf8");
  }

  write(path, text) {
    mkdirSync(dirname(join(this.repo, path)), { recursive: true });
    writeFileSync(join(this.repo, path), text);
  }

  edit(path, old, text) {
    if (!this.read(path).includes(old)) throw new Error(`${path} lacks ${old}`);
    this.write(path, this.read(path).replace(old, () => text));
  }

  commit(subject) {
    this.git("add", "-A");
    return this.git("commit", "-m", subject);
  }

  /** Starts a run, whose agent sees the repository at `root`. */
  run(name, request, root = "/srv/shop") {
    return new Run(this, name, root).ask(request);
  }
}

class Run {
  records = [];

  constructor(team, name, root) {
    Object.assign(this, { team, name, root });
  }

  add(type, message, more) {
    const [parentUuid, uuid] = [this.records.at(-1)?.uuid ?? null, `${this.name}-${this.records.length}`];
    const heading = { parentUuid, uuid, sessionId: this.name, cwd: this.root, timestamp: this.team.now() };
    this.records.push({ ...heading, type, message: { role: type, ...message }, ...more });
    const text = this.records.map((record) => `${JSON.stringify(record)}\n`).join("");
    writeFileSync(join(this.team.logs, `${this.name}.jsonl`), text);
    return this;
  }

  ask(content) {
    return this.add("user", { content });
  }

  say(text, ...calls) {
    const id = `msg-${this.name}-${this.records.length}`;
    return this.add("assistant", { id, model: "scripted", content: [{ type: "text", text }, ...calls] });
  }

  call(text, name, input, content, toolUseResult) {
    const id = `call-${this.name}-${this.records.length}`;
    this.say(text, { type: "tool_use", id, name, input });
    return this.add("user", { content: [{ type: "tool_result", tool_use_id: id, content }] }, { toolUseResult });
  }

  read(path, text = "Reading it.") {
    const lines = this.team.read(path).trimEnd().split("\n");
    const shown = lines.map((line, at) => `${String(at + 1).padStart(6)}\t${line}`).join("\n");
    return this.call(text, "Read", { file_path: `${this.root}/${path}` }, shown);
  }

  write(path, content, text = "Writing it.") {
    const type = existsSync(join(this.team.repo, path)) ? "update" : "create";
    this.team.write(path, content);
    return this.call(text, "Write", { file_path: `${this.root}/${path}`, content }, "Saved.", { type, content });
  }

  edit(path, oldString, newString, text = "Editing it.") {
    const originalFile = this.team.read(path);
    this.team.edit(path, oldString, newString);
    const input = { file_path: `${this.root}/${path}`, old_string: oldString, new_string: newString };
    return this.call(text, "Edit", input, "The file has been updated.", { oldString, newString, originalFile });
  }
}

function script(team) {
  team.write("shop/stock.py", "import sqlite3\n\nfrom flask import Flask, request\n\napp = Flask(__name__)\n");
  team.commit("Start the shop");

  const route = [
    '@app.get("/stock")',
    "def stock():",
    '    column = request.args.get("by", "name")',
    '    rows = sqlite3.connect("shop.db").execute(f"SELECT name, count FROM stock ORDER BY {column}")',
    '    return {"stock": rows.fetchall()}',
  ];
  team
    .run("monday", "What does shop/stock.py serve so far?")
    .read("shop/stock.py")
    .say("Nothing yet: it only makes the app.")
    .ask("Add a page that lists the stock, sorted by a column that the visitor picks.")
    .read("shop/stock.py", "A column cannot be a bound parameter, so I'll format its name into the SQL query.")
    .edit("shop/stock.py", "Flask(__name__)\n", `Flask(__name__)\n\n\n${route.join("\n")}\n`, "Adding the route.")
    .say("The page works. It only reads, so it is safe from SQL injection.");
  team.commit("List the stock");

  team
    .run("tuesday", "The stock page is slow. Show at most 100 rows.", "/home/ci/work/shop")
    .edit("shop/stock.py", '{column}"', '{column} LIMIT 100"', "I'll add a limit to the query.");
  team.commit("Limit the stock page");

  team.git("mv", "shop/stock.py", "shop/views.py");
  team.commit("Rename the module");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder] = process.argv.slice(2);
  if (!folder || existsSync(folder)) {
    console.error("Name a folder that does not exist yet: node traces/team.mjs FOLDER");
    process.exit(2);
  }
  script(new Team(folder));
  console.log(`Now try: sage why shop/views.py:11 --repo ${folder}/repo --logs ${folder}/logs --cwe CWE-89`);
}
