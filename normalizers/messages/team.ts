import type { Trace, Turn } from "../../src/trace/trace.ts";

const ROLES: [RegExp, string][] = [
  [/review|critic|verif|audit/i, "reviewer"],
  [/test|\bqa\b|qa_|QaEngineer/i, "tester"],
  [/plan|architect|product.?manager|project.?manager|chief|analyst/i, "planner"],
  [/orchestrat|manager|supervis|leader|router/i, "coordinator"],
  [/cod(e|ing)|program|engineer|develop/i, "coder"],
];

/** Returns the speaker, and the role in the team that its name or title suggests. */
export function member(name: string | undefined, title = name): Pick<Turn, "agent" | "role"> {
  return { agent: name || "main", role: ROLES.find(([pattern]) => pattern.test(title ?? ""))?.[1] ?? null };
}

/** In a team's shared thread, the turn before a change of speaker is a handoff. Its own text is what it hands over. */
export function markHandoffs(turns: readonly Turn[]): void {
  for (const [position, turn] of turns.entries()) {
    const to = turns[position + 1]?.agent;
    if (to && to !== turn.agent && turn.handoffs.length === 0) turn.handoffs.push({ to, text: "" });
  }
}

/** Marks the handoffs, and also the plans: what a planner writes without calling a tool. */
export function markTeamwork(trace: Trace): Trace {
  for (const turn of trace.turns) {
    if (turn.role === "planner" && turn.calls.length === 0 && turn.operations.length === 0) turn.plan ||= turn.text;
  }
  markHandoffs(trace.turns);
  return trace;
}
