import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Each kernel setting that keeps bubblewrap from starting, the value that does so, and what to tell the user. */
const BLOCKERS = [
  [
    "kernel/apparmor_restrict_unprivileged_userns",
    "1",
    "AppArmor restricts user namespaces, as on Ubuntu 24.04; load the bwrap-userns-restrict profile of the apparmor-profiles package",
  ],
  ["kernel/unprivileged_userns_clone", "0", "user namespaces are off; set kernel.unprivileged_userns_clone to 1"],
  ["user/max_user_namespaces", "0", "user namespaces are off; raise user.max_user_namespaces"],
] as const;

/** Names what keeps bubblewrap from making its namespaces, since its own message says only that it may not. */
export function namespaceBlocker(root = "/"): string | undefined {
  const blocker = BLOCKERS.find(([setting, value]) => {
    const path = join(root, "proc/sys", setting);
    return existsSync(path) && readFileSync(path, "utf8").trim() === value;
  });
  const isContained = [".dockerenv", "run/.containerenv"].some((mark) => existsSync(join(root, mark)));
  return blocker?.[2] ?? (isContained ? "this is a container, and most forbid new namespaces" : undefined);
}
