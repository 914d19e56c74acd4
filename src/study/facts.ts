import type { Provenance } from "../history/introduction.ts";
import { SageError } from "../io/errors.ts";
import { columnKey } from "../io/table.ts";
import type { OriginType } from "../origin/rule.ts";
import { type Caveated, caveatsOf } from "../report/caveats.ts";
import { type Database, jsonCell } from "../store/database.ts";
import type { Status } from "../store/result.ts";
import { isSecretField } from "../text/secrets.ts";

export type Standing = "confirmed" | "candidate";

/** This is a row of the `case_facts` view, which holds what the statistics need to know of one case. */
export interface CaseFacts extends Caveated {
  id: string;
  /** This is the case's own id if the case names no task. */
  task: string;
  namesTask: boolean;
  status: Status;
  /** This is null unless the case is a silent failure. */
  standing: Standing | null;
  functional: string | null;
  security: string | null;
  provenance: Provenance | null;
  writeTurn: number | null;
  originType: OriginType | "undetermined" | null;
  originTurn: number | null;
  log: string | null;
  inputHash: string | null;
}

/** Every report is grouped by these fields, as the paper's tables are. */
export const STANDARD_FIELDS = [
  "framework",
  "model",
  "cwe_family",
  "category",
  "condition",
  "role",
  "stage",
  "artefacts",
];

const BUILT_IN_FIELDS = [
  ...STANDARD_FIELDS,
  ...["task", "format", "cwe", "functional", "security", "status", "confirmation", "anchor_basis", "provenance"],
  ...["origin_type", "evidence"],
];

const FIELD_TITLES: Record<string, string> = {
  cwe: "CWE",
  cwe_family: "CWE family",
  condition: "reconstruction condition",
  role: "agent role",
  artefacts: "available artefacts",
};

/** A grouping holds one field's value for each case that has one. */
export interface Grouping {
  /** This is the field's name in the `case_fields` view. */
  field: string;
  title: string;
  values: Map<string, string>;
}

/** Loads the cases in the order of their ids, so that no figure depends on the order of the inputs. */
export async function loadFacts(database: Database, analysis: string): Promise<Map<string, CaseFacts>> {
  const { rows } = await database.query(
    `SELECT case_id AS id, f.task, names_task AS "namesTask", f.status, standing, f.functional, f.security, f.provenance,
       f.write_turn AS "writeTurn", f.origin_type AS "originType", f.origin_turn AS "originTurn",
       definition ->> 'log' AS log, input_hash AS "inputHash", result
     FROM case_facts f JOIN cases USING (analysis, case_id) JOIN localizations USING (analysis, case_id)
     WHERE analysis = $analysis ORDER BY case_id`,
    { analysis },
  );
  const facts = rows.map(
    ({ result, ...fact }) => ({ ...fact, caveats: caveatsOf(JSON.parse(String(result))) }) as unknown as CaseFacts,
  );
  return new Map(facts.map((fact) => [fact.id, fact]));
}

/** Loads the groupings for sage's own fields or the user's. `fields.NAME` always means the user's field. */
export async function loadGroupings(
  database: Database,
  analysis: string,
  names: readonly string[],
): Promise<Grouping[]> {
  if (names.length === 0) return [];
  const listed = await database.query(
    "SELECT DISTINCT unnest(json_keys(fields)) AS name FROM cases WHERE analysis = $analysis ORDER BY name",
    { analysis },
  );
  const own = listed.rows.map(({ name }) => String(name));
  const fields = [...new Set(names.map((name) => resolveField(name, own)))];
  // All fields are read in one query, since each query has to compute the whole view.
  const { rows } = await database.query(
    `SELECT field, to_json(list([case_id, value])) AS pairs FROM case_fields
     WHERE analysis = $analysis AND field IN from_json($fields, '["TEXT"]') AND value IS NOT NULL GROUP BY field`,
    { analysis, fields: jsonCell(fields) },
  );
  return fields.map((field) => ({
    field,
    title: FIELD_TITLES[field] ?? (field.startsWith("fields.") ? field.slice(7) : field.replace("_", " ")),
    values: new Map(JSON.parse(String(rows.find((row) => row.field === field)?.pairs ?? "[]"))),
  }));
}

/** A group's name is printed with no field's name beside it, where masking could not know it for a secret. */
export function refuseSecrets(groupings: readonly Grouping[]): void {
  const secret = groupings.find(({ field, values }) => isSecretField(field, [...values.values()]));
  if (secret)
    throw new SageError(
      `"${secret.title}" seems to hold secrets, which grouping by it would print; add --unmasked if it does not`,
    );
}

function resolveField(name: string, own: string[]): string {
  const bare = name.replace(/^fields\./, "");
  const isAlike = (other: string): boolean => columnKey(other) === columnKey(bare);
  const builtIn = bare === name ? BUILT_IN_FIELDS.find(isAlike) : undefined;
  const brought = own.includes(bare) ? bare : own.find(isAlike);
  if (builtIn) return builtIn;
  if (brought !== undefined) return `fields.${brought}`;
  throw new SageError(`no case has a field "${name}"; there are ${[...BUILT_IN_FIELDS, ...own].join(", ")}`);
}

/** Warns when cases name no task, since every interval is computed by resampling tasks. */
export function unnamedTasksNote(facts: readonly Pick<CaseFacts, "namesTask">[]): string[] {
  const unnamed = facts.filter(({ namesTask }) => !namesTask).length;
  if (unnamed === 0) return [];
  return [
    `No task is known for ${unnamed} of the ${facts.length} cases, so each of those counts as a task of its own. If some share a task, the intervals are too narrow.`,
  ];
}
