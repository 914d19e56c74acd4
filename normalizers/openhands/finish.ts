import type { Trace } from "../../src/trace/trace.ts";
import type { AgentRun } from "../run/agent-run.ts";
import { statedRoot } from "../run/root.ts";

const BEFORE_ROOT = /<uploaded_files>|code repository in the directory /;

/** A benchmark's prompt names the repository, which may lie below the folder that OpenHands started in. */
export function finishRun(run: AgentRun): Trace {
  const trace = run.interpreted({ persistentShell: true });
  return { ...trace, root: statedRoot(trace.task, BEFORE_ROOT, trace) ?? trace.root };
}
