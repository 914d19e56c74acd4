import { knownLogPlace } from "../record/known-logs.ts";

export function usualPlaces(worktrees: readonly string[]): string[] {
  return [
    ...new Set(
      worktrees.flatMap((root) =>
        ["claude", "codex", "gemini", "aider", "mini"].flatMap((name) => knownLogPlace([name], root) ?? []),
      ),
    ),
  ];
}
