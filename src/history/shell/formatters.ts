import { LANGUAGES } from "../../languages/registry.ts";
import { isKnown } from "./placeholders.ts";
import type { Invocation } from "./program.ts";

const ANY = /./;

/**
 * These programs rewrite files in ways that are not followed. Each entry matches a command line that writes, and the
 * files that it affects.
 */
const REWRITERS: [RegExp, RegExp][] = [
  ...LANGUAGES.flatMap(({ formatters }): [RegExp, RegExp][] =>
    formatters ? [[formatters.command, formatters.files ?? ANY]] : [],
  ),
  [/^(dos2unix|unix2dos|ed|ex|vim?|nano|truncate|sponge|g?awk -i|sort (.* )?-o|ruby -\w*i\w*)( |$)/, ANY],
];

/** Marks the files that a formatter or an editor rewrote. */
export function noteRewriter({ name, args, host }: Invocation): void {
  const line = [name, ...args].join(" ");
  const extensions = REWRITERS.find(([command]) => command.test(line))?.[1];
  if (!extensions || /--(check|diff|version|help)\b/.test(line)) return;
  if (new RegExp(`${name}: (command )?not found|No module named '?${name}`).test(host.output)) return;
  if (/^\d+ files? left unchanged/m.test(host.output)) return;
  const reason = `${name} rewrote it, which is not followed`;
  const words = args.filter((arg) => isKnown(arg) && /^[\w./][\w./-]*$/.test(arg));
  const named = words
    .filter((word) => /\.[a-z]\w*$/i.test(word) && extensions.test(word))
    .map((word) => host.resolve(word));
  const folders = extensions === ANY ? [] : words.map((word) => host.resolve(word.replace(/\.\.\.$/, "")));
  const held = folders.flatMap((folder) => host.disk.inside(folder));
  const inside = folders.length > 0 && named.length === 0 && held.length === 0 ? host.disk.inside(".") : held;
  const { files, timeline } = host.disk.workspace;
  const touched = new Set([
    ...named,
    ...inside.filter((path) => extensions.test(path) && files.get(path)?.writes.length),
  ]);
  if (named.length === 0) timeline.notePossibleWrite({ reason, call: host.disk.call });
  for (const path of touched) host.disk.markUnrecovered(path, reason);
}
