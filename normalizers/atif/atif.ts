import { basename } from "node:path";
import { SageError } from "../../src/io/errors.ts";
import { asArray, asObject, asString, type JsonObject } from "../../src/io/json.ts";
import { TraceBuilder } from "../../src/trace/builder.ts";
import type { Pointer, Trace } from "../../src/trace/trace.ts";
import { opensAsData, runsByDocument, within } from "../log/documents.ts";
import { hasKey } from "../log/heads.ts";
import { jsonOrDamage, passedOver } from "../log/side-files.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { Steps } from "./steps.ts";

/** A part is the main trajectory, a continuation of it, or a subagent's trajectory. */
interface Part {
  root: JsonObject;
  pointer: Pointer;
}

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
      if (!Array.isArray(value)) yield readRun(log, { root: asObject(value), pointer });
      for (const [position, root] of asArray(value).entries()) {
        yield readRun(log, { root: asObject(root), pointer: within(pointer, position) });
      }
    }),
};

async function readRun(log: Log, main: Part): Promise<Trace> {
  const version = asString(main.root.schema_version) ?? "";
  if (/^ATIF-v([2-9]|1\d)/.test(version))
    throw new SageError(`${log.path}: ${version} is newer than ATIF 1; upgrade sage`);
  const agent = asObject(main.root.agent);
  const builder = new TraceBuilder({
    source: log.path,
    format: "atif",
    framework: asString(agent.name) ?? null,
    model: asString(agent.model_name) ?? null,
    root: asString(asArray(asObject(agent.extra).cwds)[0]) ?? asString(asObject(agent.extra).cwd) ?? null,
  });
  const steps = new Steps(builder);
  const seen = new Set<unknown>([basename(log.path)]);

  const open = async (name: string): Promise<Part | undefined> => {
    if (seen.has(name)) return undefined;
    seen.add(name);
    const part = await openReferenced(log, name);
    const read = part && (await jsonOrDamage(part));
    if (read && "value" in read) return { root: asObject(read.value), pointer: { file: name } };
    builder.warn(
      read
        ? `${passedOver(name, read)}, with its part of this run`
        : `${name} holds part of this run, and is missing or damaged`,
    );
    return undefined;
  };
  const readPart = async ({ root, pointer }: Part, speaker: string): Promise<void> => {
    const embedded = asArray(root.subagent_trajectories).map((value, position) => ({
      root: asObject(value),
      pointer: within(pointer, "subagent_trajectories", position),
    }));
    const readSubagent = async (part: Part | undefined): Promise<void> => {
      if (!part || seen.has(part.root)) return;
      seen.add(part.root);
      await readPart(part, asString(part.root.trajectory_id) ?? asString(asObject(part.root.agent).name) ?? "subagent");
    };
    const all = asArray(root.steps).map(asObject);
    const isMetered = all.some((step) => step.metrics);
    for (const [position, step] of all.entries()) {
      if (step.is_copied_context === true) continue;
      steps.add(step, within(pointer, "steps", position), { speaker, isMetered });
      const results = asArray(asObject(step.observation).results);
      for (const reference of results.flatMap((result) => asArray(asObject(result).subagent_trajectory_ref))) {
        const { trajectory_id: id, trajectory_path: path } = asObject(reference);
        const inside = embedded.find((part) => id && part.root.trajectory_id === id);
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
