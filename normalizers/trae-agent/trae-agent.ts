import { asArray, asObject, asObjects, asString, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import { hasKeys } from "../log/heads.ts";
import { sayReasoning, timed } from "../messages/fields.ts";
import type { Normalizer } from "../normalizer.ts";
import { AgentRun } from "../run/agent-run.ts";

export const traeAgent: Normalizer = {
  format: "trae-agent",
  title: "Trae Agent",
  recognises: ({ head }) => /^\s*\{/.test(head) && hasKeys(head, "llm_interactions|agent_steps", "task|provider"),
  async *read(log) {
    const file = asObject(await log.json());
    const interactions = asObjects(file.llm_interactions);
    const opening = asObjects(interactions[0]?.input_messages).map(({ content }) => asString(content) ?? "");
    const run = new AgentRun({
      source: log.path,
      format: "trae-agent",
      framework: "trae-agent",
      model: asString(file.model) ?? null,
      task: asString(file.task) ?? "",
      root: /\[Project root path\]:\s*(\S.*)/.exec(opening.join("\n"))?.[1]?.trim() ?? null,
    });
    const steps = asObjects(file.agent_steps);
    const list = steps.length > 0 ? "agent_steps" : "llm_interactions";
    for (const [position, step] of (steps.length > 0 ? steps : interactions.map(asStep)).entries()) {
      readStep(run, step, `/${list}/${position}`);
    }
    yield run.interpreted({ persistentShell: true, expandsTabs: true });
  },
};

/** Without steps, a response's results are the next request's new messages. */
function asStep({ response, timestamp }: JsonObject, at: number, all: JsonObject[]): JsonObject {
  const results = asArray(all[at + 1]?.input_messages).flatMap((message) => asObject(message).tool_result ?? []);
  return { timestamp, llm_response: response, tool_results: results };
}

function readStep(run: AgentRun, step: JsonObject, path: string): void {
  for (const { role, content } of asObjects(step.llm_messages)) {
    const isOpening = run.trace.turns.length === 0;
    if (role === "system" || !isOpening) run.context(role === "system" ? "system" : "harness", asString(content) ?? "");
  }
  // A step with no response is a failed request.
  if (!step.llm_response) return;
  const response = asObject(step.llm_response);
  const turn = run.turn({ path }, timed(step.timestamp));
  say(turn, "text", asString(response.content));
  sayReasoning(turn, response);
  for (const call of asObjects(step.tool_calls ?? response.tool_calls)) {
    run.call(turn, { id: call.call_id, name: call.name, input: call.arguments });
  }
  for (const { call_id: id, success, result, error } of asObjects(step.tool_results)) {
    // The shell's standard error comes apart from its output, and `success` is its exit status.
    const text = [asString(result), asString(error)].filter(Boolean).join("\n");
    run.answer(run.waiting(id), text, { isError: success === false, exitCode: success === true ? 0 : undefined });
  }
}
