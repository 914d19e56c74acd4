// Makes a run look like another harness's: other names for its tools and arguments, and another wrapping of its output.

const line = (text) => (text && !text.endsWith("\n") ? `${text}\n` : text);
const quoted = (text) => `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;

/** Each wraps a command's output. */
export const SHELL_WRAPPINGS = {
  none: (out) => out,
  status: (out, code) => `[exit code: ${code}]\n${out}`,
  trailer: (out, code, _, at) => `${out}\n(process exited with ${code} after ${at}.5s)`,
  json: (out, code) => JSON.stringify({ exit_code: code, stdout: out, stderr: "" }),
  unnamed: (out, code) => JSON.stringify({ a: code, b: out }),
  nested: (out, code) => JSON.stringify({ ok: code === 0, data: { text: out, returnCode: code } }),
  repr: (out, code) => `{'rc': ${code}, 'output': ${quoted(out)}, 'timed_out': False}`,
  tags: (out, code) => `<result code="${code}">\n<output>\n${line(out)}</output>\n</result>`,
  inline: (out) => `<output>${out}</output>`,
  streams: (out, code) => `Return code: ${code}\nSTDOUT:\n${out}\n\nSTDERR:\n`,
  prompt: (out, _, command) => `root@box:/src# ${command}\n${line(out)}root@box:/src# `,
  banner: (out, code, _, at) =>
    `Sandbox 7 answered at 10:0${at}\n${code ? "Command failed" : "Command succeeded"}\n\n${out}`,
  fence: (out) => `Here is what happened:\n\`\`\`\n${line(out)}\`\`\`\nYou may go on.`,
  label: (out) => `Observation: ${out}`,
};

/** Each wraps the answer of any other tool. */
export const ANSWER_WRAPPINGS = {
  none: (text) => text,
  json: (text) => JSON.stringify({ result: text }),
  tags: (text) => `<tool_response>\n${line(text)}</tool_response>`,
  banner: (text) => `=== tool output ===\n${text}`,
  label: (text) => `Observation: ${text}`,
};

/** Each gives a new name from the old one and a number that is its own. */
export const NAMINGS = {
  numbered: (_, at) => `x${at}`,
  reversed: (name) => [...name].reverse().join(""),
  synonyms: (name, at) =>
    ({
      ...{ bash: "runInSandbox", command: "line", path: "target", file_path: "where", old_str: "snippet" },
      ...{ new_str: "replacement", content: "body", start_line: "lo", end_line: "hi" },
    })[name] ?? `custom_${name}${at}`,
};

/** Gives chat messages for some turns. A call with a `shell` has its bare `output` and its `exitCode` there. */
export function disguised({ task, turns }, { naming, shell, answer, reversesArguments }) {
  const names = new Map();
  const renamed = (name) => names.get(name) ?? names.set(name, NAMINGS[naming](name, names.size)).get(name);
  const messages = turns.flatMap(({ text = "", calls }, at) => {
    const asked = calls.map(({ name, input }, place) => {
      const entries = Object.entries(input).map(([key, value]) => [renamed(key), value]);
      const given = JSON.stringify(Object.fromEntries(reversesArguments ? entries.reverse() : entries));
      return { id: `${at}.${place}`, type: "function", function: { name: renamed(name), arguments: given } };
    });
    const results = calls.flatMap(({ result, shell: ran }, place) => {
      if (result === null) return [];
      const content = ran
        ? SHELL_WRAPPINGS[shell](ran.output, ran.exitCode ?? 0, ran.command, at)
        : ANSWER_WRAPPINGS[answer](result);
      return { role: "tool", tool_call_id: `${at}.${place}`, content };
    });
    return [{ role: "assistant", content: text, tool_calls: asked }, ...results];
  });
  return [{ role: "user", content: task }, ...messages];
}
