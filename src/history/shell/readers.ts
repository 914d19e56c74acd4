import { posix } from "node:path";
import type { Invocation } from "./program.ts";

/** These programs change no source file, whatever their arguments. A redirection of their output is followed apart from them. */
const READERS = new Set(
  `cat tac nl head tail less more grep egrep fgrep zgrep rg ag ack wc cut tr uniq rev column fold expand paste comm diff cmp
  ls tree stat file du df pwd cd pushd popd which whereis type realpath readlink dirname basename echo printf seq date
  od hexdump strings nm objdump readelf addr2line c++filt ldd md5sum sha1sum sha256sum jq ps id whoami uname printenv nproc
  true false : test [ set unset export local declare readonly read sleep mkdir chmod
  pytest ctest cc gcc g++ clang clang++ javac cmake ninja gdb valgrind`.split(/\s+/),
);
/** These programs only read, unless their arguments match. */
const WRITES_IF: Record<string, RegExp> = {
  sed: /(^| )(-[a-zA-Z]*[if]|--in-place|--file)|(^|[\s;/\d])[wW] +\S/,
  awk: /(^| )-[if]|\bsystem\b|\bprintf?\b[^;}]*[>|]/,
  sort: /(^| )(-\w*o|--output)/,
  xxd: /(^| )-r/,
  make: /(^| )(?!(all|clean|check|test|install|build)( |$)|-|\d|\w+=)\S/,
  go: /^(?!(test|build|vet)\b)/,
  cargo: /^(?!(test|build|check)\b)/,
  git: /^(?!(--no-pager |-[Cc] \S+ )*(status|log|diff|show|grep|blame|ls-files|ls-tree|rev-parse|describe|branch|tag|remote|cat-file)( |$))/,
};
const PYTHON_WRITES =
  /write|(,|mode=|\.open\() *["'][wax][bt+]*["']|["']r\+|subprocess|\bos\.(?!path|walk|listdir)|shutil|unlink|rename|inplace|dump\(|exec\(/;
/** A script that is typed inline and loads other code may have that code write. */
const LOADS_CODE = /\bimport (?!(re|sys|os|ast|json|pathlib|itertools|Path)\b)/;

/** Tells whether a program, run with these arguments, leaves every source file as it was. */
export function onlyReads({ name, args, host }: Pick<Invocation, "name" | "args" | "host">): boolean {
  const runs = (at: number): boolean =>
    at >= 0 && onlyReads({ name: posix.basename(args[at] ?? ""), args: args.slice(at + 1), host });
  if (name === "find")
    return args.every((arg, at) => (/^-(exec|ok)/.test(arg) ? runs(at + 1) : !/^-(delete|fprint)/.test(arg)));
  if (/^(xargs|sudo|env|timeout|time|command)$/.test(name))
    return runs(args.findIndex((arg) => !/^(-|\d|\{\}|\w+=)/.test(arg)));
  if (name === "python") {
    if (args[0] === "-m") return /^(pytest|unittest|py_compile)$/.test(args[1] ?? "");
    return (
      /^(-c?)?$/.test(args[0] ?? "") &&
      /python\S* +(-c|-? *<<)/.test(host.command) &&
      !PYTHON_WRITES.test(host.command) &&
      !LOADS_CODE.test(host.command)
    );
  }
  return Object.hasOwn(WRITES_IF, name) ? !WRITES_IF[name]?.test(args.join(" ")) : READERS.has(name);
}
