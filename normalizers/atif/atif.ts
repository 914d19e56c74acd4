import { basename } from "node:path";
import { SageError } from "../../src/io/errors.ts";
import { asArray, asObject, asObjects, asString, type JsonObject } from "../../src/io/json.ts";
import type { Trace } from "../../src/trace/trace.ts";
import { type Document, objectsAt, opensAsData, runsByDocument, within } from "../log/documents.ts";
import { hasKey } from "../log/heads.ts";
import { jsonOrDamage, passedOver } from "../log/side-files.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { Steps } from "./steps.ts";

/** A part is the main trajectory, a continuation of it, or a subagent's trajectory. */
type Part = Document<JsonObject>;

const REFERENCE = /"(?:continued_trajectory_ref|trajectory_path)"\s*:\s*"([^"]+)"/g;

/** Reads Harbor's Agent Trajectory Interchange Format. */
export const atif: Normalizer = {
  format: "atif",
  title: "ATIF 1.x",
  recognises: ({ head }) =>
    opensAsData(head) && hasKey(head, "schema_version") && /"schema_version"\s*:\s*"ATIF-v\d/.test(head),
  async companions(log) {
    const paths = new Set<string>();
    // A file that is found is added to this list, so that its own references are followed too.
    const logs = [log];
    for (const next of logs) {
      for (const [, name = ""] of (await next.text()).matchAll(REFERENCE)) {
        const other = await openReferenced(log, name);
        if (!other || other.entries || paths.has(other.path)) continue;
        paths.add(other.path);
        logs.push(other);
      }
    }
    return [...paths];
  },
  read: (log) =>
    runsByDocument(log, async function* ({ value, pointer }) {
      const runs = Array.isArray(value) ? objectsAt(value, pointer) : [{ value: asObject(value), pointer }];
      for (const main of runs) yield readRun(log, main);
    }),
};

async function readRun(log: Log, main: Part): Promise<Trace> {
  const version = asString(main.value.schema_version) ?? "";
  if (/^ATIF-v([2-9]|1\d)/.test(version))
    throw new SageError(`${log.path}: ${version} is newer than ATIF 1; upgrade sage`);
  const agent = asObject(main.value.agent);
  const steps = new Steps({
    source: log.path,
    format: "atif",
    framework: asString(agent.name),
    model: asString(agent.model_name),
    root: asString(asArray(asObject(agent.extra).cwds)[0]) ?? asString(asObject(agent.extra).cwd),
  });
  const seen = new Set<unknown>([basename(log.path)]);

  const open = async (name: string): Promise<Part | undefined> => {
    if (seen.has(name)) return undefined;
    seen.add(name);
    const part = await openReferenced(log, name);
    const read = part && (await jsonOrDamage(part));
    if (read && "value" in read) return { value: asObject(read.value), pointer: { file: name } };
    if (read) steps.warn(`${passedOver(name, read)}, with its part of this run`);
    else steps.warn(`${name} holds part of this run, and is missing or damaged`);
    return undefined;
  };
  const readPart = async ({ value: root, pointer }: Part, speaker: string): Promise<void> => {
    const embedded = objectsAt(root.subagent_trajectories, pointer, "subagent_trajectories");
    const readSubagent = async (part: Part | undefined): Promise<void> => {
      if (!part || seen.has(part.value)) return;
      seen.add(part.value);
      await readPart(
        part,
        asString(part.value.trajectory_id) ?? asString(asObject(part.value.agent).name) ?? "subagent",
      );
    };
    const all = asObjects(root.steps);
    const isMetered = all.some((step) => step.metrics);
    for (const [position, step] of all.entries()) {
      if (step.is_copied_context === true) continue;
      steps.addStep(step, within(pointer, "steps", position), { speaker, isMetered });
      const results = asArray(asObject(step.observation).results);
      for (const reference of results.flatMap((result) => asArray(asObject(result).subagent_trajectory_ref))) {
        const { trajectory_id: id, trajectory_path: path } = asObject(reference);
        const inside = embedded.find((part) => id && part.value.trajectory_id === id);
        await readSubagent(inside ?? (typeof path === "string" ? await open(path) : undefined));
      }
    }
    for (const part of embedded) await readSubagent(part);
    const name = asString(root.continued_trajectory_ref);
    const next = name ? await open(name) : undefined;
    if (next) await readPart(next, speaker);
  };
  await readPart(main, "main");
  return steps.finish();
}

/** Opens a file that a trajectory refers to. Data sets add a prefix to file names, but not to the references. */
async function openReferenced(log: Log, name: string): Promise<Log | undefined> {
  const prefix = /^(.+[._-])trajectory\.json/.exec(basename(log.path))?.[1];
  return (prefix && (await log.open(prefix + name))) || log.open(name);
}
