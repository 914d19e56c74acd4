import { asArray, asInteger, asObject, type JsonObject } from "../../src/io/json.ts";
import type { AgentRecord } from "../run/agent-records.ts";

const [WHOLE, SET, APPEND, DELETE] = [0, 1, 2, 3];

/** Plays VS Code's journal of a chat. Each record gives the whole state, or changes the value at the path `k`. */
export function stateAfter(records: Iterable<AgentRecord>): JsonObject {
  let state: JsonObject = {};
  for (const { value: change } of records) {
    const { kind, v: value } = change;
    const path = asArray(change.k).map(String);
    const key = path.pop();
    let holder: unknown = state;
    for (const step of path)
      holder = holder instanceof Object && Object.hasOwn(holder, step) ? Reflect.get(holder, step) : undefined;
    if (kind === WHOLE) state = asObject(value);
    else if (!(holder instanceof Object) || key === undefined || key === "__proto__") continue;
    else if (kind === SET || kind === DELETE) Reflect.set(holder, key, value);
    else if (kind === APPEND)
      Reflect.set(holder, key, asArray(Reflect.get(holder, key)).slice(0, asInteger(change.i)).concat(asArray(value)));
  }
  return state;
}
