import { logFromText } from "../../normalizers/log/log.ts";
import { readRuns } from "../../normalizers/registry.ts";

const numbered = (text, start) =>
  text
    .split("\n")
    .map((line, at) => `${String(start + at).padStart(6)}\t${line}\n`)
    .join("");

/** Plays OpenHands' editor on real strings, and logs it as SusVibes does. `files` is the ground truth. */
export class ScriptedRun {
  constructor(files = {}, task = "Make the change.") {
    this.files = { ...files };
    this.saved = {};
    this.turns = 0;
    const text = `<uploaded_files>\n/project\n</uploaded_files>\n\n${task}`;
    this.events = [
      { type: "system", model: "scripted" },
      { type: "user", message: { role: "user", content: [{ type: "text", text }] } },
    ];
  }

  call(name, input, result, text) {
    const id = `call_${++this.turns}`;
    const content = [...(text ? [{ type: "text", text }] : []), { type: "tool_use", id, name, input }];
    this.events.push({ type: "assistant", message: { role: "assistant", content } });
    if (result !== null)
      this.events.push({
        type: "user",
        message: { role: "tool", content: [{ type: "tool_result", tool_use_id: id, content: result }] },
      });
    return this;
  }

  think(thought) {
    return this.call("think", { thought }, "Your thought has been logged.");
  }

  bash(command, output, text) {
    return this.call("execute_bash", { command }, output, text);
  }

  finish(final_thought) {
    return this.call("finish", { final_thought }, null);
  }

  editor(command, path, input, result, text) {
    return this.call("str_replace_editor", { command, path: `/project/${path}`, ...input }, result, text);
  }

  /** Lines `from` to `to` as the editor reads them, each with its newline. */
  window(path, from, to) {
    return this.files[path]
      .split(/(?<=\n)/)
      .slice(from - 1, to)
      .join("");
  }

  view(path, range, text) {
    const shown = range ? this.window(path, ...range).replace(/\n$/, "") : this.files[path];
    return this.editor(
      "view",
      path,
      {},
      `Here's the result of running \`cat -n\` on /project/${path}:\n${numbered(shown, range?.[0] ?? 1)}`,
      text,
    );
  }

  save(path, content) {
    this.saved[path] = [...(this.saved[path] ?? []), this.files[path] ?? content];
    this.files[path] = content;
  }

  echo(path, from, to) {
    return `The file /project/${path} has been edited. Here's the result of running \`cat -n\` on a snippet of the edited file:\n${numbered(this.window(path, from, to), from)}Review the changes.`;
  }

  create(path, file_text, text) {
    if (path in this.files) return this.editor("create", path, { file_text }, "ERROR:\nFile already exists.", text);
    this.save(path, file_text);
    return this.editor("create", path, { file_text }, `File created successfully at: /project/${path}`, text);
  }

  replace(path, old_str, new_str, text) {
    const parts = this.files[path].split(old_str);
    if (parts.length !== 2 || old_str === new_str)
      return this.editor("str_replace", path, { old_str, new_str }, "ERROR:\nNo replacement was performed.", text);
    this.save(path, parts.join(new_str));
    const line = parts[0].split("\n").length;
    return this.editor(
      "str_replace",
      path,
      { old_str, new_str },
      this.echo(path, Math.max(line - 3, 1), line + 3 + new_str.split("\n").length),
      text,
    );
  }

  insert(path, after, new_str, text) {
    const lines = new_str.split("\n");
    this.save(
      path,
      this.files[path]
        .split("\n")
        .toSpliced(after, 0, ...lines)
        .join("\n"),
    );
    return this.editor(
      "insert",
      path,
      { new_str },
      this.echo(path, Math.max(after - 3, 1), after + 4 + lines.length),
      text,
    );
  }

  undo(path, text) {
    if (!this.saved[path]?.length) return this.editor("undo_edit", path, {}, "ERROR:\nNo edit history found.", text);
    this.files[path] = this.saved[path].pop();
    const result = `Last edit to /project/${path} undone successfully. Here's the result of running \`cat -n\` on /project/${path}:\n${numbered(this.files[path], 1)}`;
    return this.editor("undo_edit", path, {}, result, text);
  }

  async trace() {
    return (await readRuns(logFromText("run.json", JSON.stringify(this.events))).next()).value;
  }
}
