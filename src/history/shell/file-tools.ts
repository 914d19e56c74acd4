import { posix } from "node:path";
import { isKnown } from "./placeholders.ts";
import { DONE, errorLine, FAILED, type Host, type Program, readOptions, UNKNOWN_RESULT } from "./program.ts";
import { onlyReads } from "./readers.ts";
import type { Result } from "./result.ts";
import { globSource, matching } from "./words.ts";

const isNamed = (word: string): boolean => isKnown(word) && !/[*?]/.test(word);

export const cd: Program = (invocation) => {
  const { scope } = invocation.host;
  const [given = "~"] = readOptions(invocation.args).operands;
  if (errorLine(invocation, given)) return FAILED;
  const folder = given === "-" || invocation.name === "popd" ? (scope.variables.get("OLDPWD") ?? scope.cwd) : given;
  scope.variables.set("OLDPWD", scope.cwd);
  scope.cwd = /^[/~]/.test(folder) ? folder : posix.join(scope.cwd, folder);
  return invocation.name === "cd" && given !== "-" ? DONE : { out: null, status: 0 };
};

export const mkdir: Program = ({ args, host }) => {
  for (const folder of readOptions(args, ["m"]).operands) host.disk.folders.add(host.resolve(folder));
  return DONE;
};

function isFolder(word: string, { disk }: Host, path: string): boolean {
  return /(^|\/)\.{0,2}$/.test(word) || disk.folders.has(path) || disk.inside(path).length > 0;
}

export const copyOrMove: Program = (invocation) => {
  const { host, name } = invocation;
  const { disk } = host;
  const options = readOptions(invocation.args, ["t"]);
  const sources = [...options.operands];
  const last = options.get("t") ?? sources.pop() ?? "";
  if (!isNamed(last) || !sources.every(isNamed))
    host.notePossibleWrite(`${name} was given files whose names are not in the log`);
  if (!isNamed(last)) return { out: "", status: undefined };
  const target = host.resolve(last);
  const isInto = options.has("t") || sources.length > 1 || isFolder(last, host, target);
  let status = 0;
  for (const source of sources.filter(isNamed)) {
    const from = host.resolve(source);
    const to = isInto ? host.resolve(posix.join(last, posix.basename(source))) : target;
    const inside = disk.inside(from);
    const isTree = inside.length > 0 || disk.folders.has(from);
    const isRefused = isTree ? name === "cp" && !options.has("r", "R", "a", "recursive") : disk.exists(from) === false;
    if (isRefused || from === to || errorLine(invocation, source) || errorLine(invocation, last)) status = 1;
    else if (!(options.has("n") && disk.exists(to))) {
      for (const path of isTree ? inside : [from]) {
        const destination = isTree ? posix.join(to, from === "." ? path : path.slice(from.length)) : to;
        if (name === "cp") disk.copy(path, destination);
        else disk.move(path, destination);
      }
    }
  }
  return { out: status ? null : "", status };
};

export const rm: Program = (invocation) => {
  const { disk } = invocation.host;
  const options = readOptions(invocation.args);
  let status = 0;
  for (const word of options.operands.filter(isNamed)) {
    const path = invocation.host.resolve(word);
    const inside = options.has("r", "R", "recursive") ? disk.inside(path) : [];
    for (const file of inside) disk.remove(file);
    if (inside.length > 0 || disk.folders.delete(path)) continue;
    if (errorLine(invocation, word) || disk.exists(path) === false) status = Number(!options.has("f", "force"));
    // A forced removal of something that the log never mentions most often removes a cache, or nothing.
    else if (disk.exists(path) || !options.has("f", "r", "R")) disk.remove(path);
  }
  return { out: status ? null : "", status };
};

export const touch: Program = (invocation) => {
  const { host } = invocation;
  const options = readOptions(invocation.args, ["d", "t", "r"]);
  for (const word of options.has("c") ? [] : options.operands.filter(isNamed)) {
    if (errorLine(invocation, word)) return FAILED;
    if (host.disk.exists(host.resolve(word)) === false) host.disk.write(host.resolve(word), "");
  }
  return DONE;
};

/** Follows `find` with tests of name, path and type, over the files that are known by name. */
export const find: Program = ({ args, host, isCaptured }) => {
  const first = args.findIndex((arg) => /^[-!(]/.test(arg));
  const acts = !onlyReads({ name: "find", args, host });
  if (!acts && !isCaptured) return UNKNOWN_RESULT;
  let names = (first < 0 ? args : args.slice(0, first)).flatMap((word) => {
    const folder = host.resolve(word);
    return host.disk
      .inside(folder)
      .map((path) => `${word.replace(/\/$/, "")}/${folder === "." ? path : path.slice(folder.length + 1)}`);
  });
  const rest = first < 0 ? [] : args.slice(first);
  let separator = "\n";
  for (let word = rest.shift(); word; word = rest.shift()) {
    const isNegated = word === "!" || word === "-not";
    const test = isNegated ? rest.shift() : word;
    if (test === "-name" || test === "-path") {
      const pattern = new RegExp(`^${globSource(rest.shift() ?? "", ".*")}$`);
      names = matching(pattern, () =>
        names.filter((name) => pattern.test(test === "-name" ? posix.basename(name) : name) !== isNegated),
      );
    } else if (test === "-type" && rest[0] === "f" && !isNegated) rest.shift();
    else if (test === "-print0") separator = "\0";
    else if (test === "-delete") return host.run(["rm", "-f", ...names], null);
    else if (test === "-exec" && !acts) return UNKNOWN_RESULT;
    else if (test === "-exec" && rest.findIndex((arg) => arg === ";" || arg === "+") === rest.length - 1) {
      if (!host.disk.isListed) host.notePossibleWrite("find ran a command on files whose names are not in the log");
      // One run over all the files has the same effect for the programs that edit in place.
      const isOnce = /^(sed|perl|rm)$/.test(rest[0] ?? "") || rest.at(-1) === "+";
      for (const group of isOnce ? [names] : names.map((name) => [name]))
        host.run(
          rest.slice(0, -1).flatMap((arg) => (arg === "{}" ? group : arg.replaceAll("{}", group[0] ?? ""))),
          null,
        );
      return { out: null, status: 0 };
    } else if (test !== "-print") {
      const edited = args.some((arg) => /^(sed|perl)$/.test(arg)) ? names : [];
      if (acts) markAllUnrecovered(host, edited, "find was given a test that is not followed");
      return UNKNOWN_RESULT;
    }
  }
  return { out: names.map((name) => name + separator).join(""), status: 0 };
};

function markAllUnrecovered(host: Host, names: readonly string[], reason: string): void {
  host.notePossibleWrite(reason);
  for (const path of names.map((name) => host.resolve(name)))
    if (host.disk.workspace.files.has(path)) host.disk.markUnrecovered(path, reason);
}

export const xargs: Program = ({ args, input, host }): Result => {
  const first = args.findIndex((arg, at) => !arg.startsWith("-") && !/^-[InP]$/.test(args[at - 1] ?? ""));
  const words = args.slice(first);
  if (first < 0 || onlyReads({ name: "xargs", args, host })) return UNKNOWN_RESULT;
  const text = input();
  if (text === null || !isKnown(text)) {
    const inside = host.disk.isListed && words[0] !== "rm" ? host.disk.inside(host.resolve(".")) : [];
    const paths = inside.map((path) => posix.join(host.disk.workspace.root ?? "", path));
    markAllUnrecovered(host, paths, `${words[0]} ran on files whose names are not in the log`);
    return UNKNOWN_RESULT;
  }
  const names = text.split(/[\s\0]+/).filter(Boolean);
  const mark = readOptions(args.slice(0, first), ["I", "n", "P"]).get("I");
  for (const run of mark
    ? names.map((name) => words.map((word) => word.replaceAll(mark, name)))
    : [[...words, ...names]])
    host.run(run, null);
  return { out: null, status: 0 };
};
