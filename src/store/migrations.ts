import { FIRST_VIEWS, SECOND_VIEWS } from "./views.ts";

/** Each entry takes the database from one schema version to the next. Released entries never change: add a new one. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE analyses (
    analysis TEXT, sequence INTEGER, inputs JSON, judge TEXT, judge_kind TEXT, deterministic BOOLEAN, judge_settings JSON,
    rubric_version TEXT, rubric_hash TEXT, rule TEXT, rule_version TEXT, repeats INTEGER, sage_version TEXT, sources JSON
  );
  CREATE TABLE cases (
    analysis TEXT, case_id TEXT, position INTEGER, source TEXT, input_hash TEXT, format TEXT, task TEXT, framework TEXT,
    model TEXT, cwe TEXT, cwe_family TEXT, functional TEXT, security TEXT, turns INTEGER, fields JSON, definition JSON
  );
  CREATE TABLE turns (
    analysis TEXT, case_id TEXT, turn INTEGER, agent TEXT, role TEXT, text_length INTEGER, reasoning_length INTEGER,
    plan_length INTEGER, calls INTEGER, handoffs INTEGER, pointer JSON
  );
  CREATE TABLE writes (
    analysis TEXT, case_id TEXT, write INTEGER, turn INTEGER, last_turn INTEGER, path TEXT, is_source BOOLEAN, kind TEXT,
    outcome TEXT, reason TEXT, added INTEGER, removed INTEGER
  );
  CREATE TABLE judgments (
    analysis TEXT, case_id TEXT, repeat INTEGER, turn INTEGER, status TEXT, stage TEXT, reason TEXT, detail JSON
  );
  CREATE TABLE scores (
    analysis TEXT, case_id TEXT, repeat INTEGER, turn INTEGER, dimension TEXT, score INTEGER, quote TEXT, quote_field TEXT,
    quote_item INTEGER, quote_start INTEGER, quote_end INTEGER, reason TEXT
  );
  CREATE TABLE origins (analysis TEXT, case_id TEXT, repeat INTEGER, origin_type TEXT, origin_turn INTEGER, reason TEXT);
  CREATE TABLE localizations (
    analysis TEXT, case_id TEXT, status TEXT, reason TEXT, confirmation TEXT, category TEXT, anchor_basis TEXT,
    site_path TEXT, provenance TEXT, condition TEXT, write_turn INTEGER, origin_type TEXT, origin_turn INTEGER,
    origin_quote TEXT, evidence TEXT, origin_stage TEXT, origin_role TEXT, readings_differ BOOLEAN, result JSON
  );
  CREATE TABLE findings (analysis TEXT, case_id TEXT, finding TEXT, kind TEXT, turn INTEGER, quote TEXT);
  CREATE TABLE labels (
    case_id TEXT, annotator TEXT, kind TEXT, ruling TEXT, provenance TEXT, write_labelled BOOLEAN, write_turn INTEGER,
    origin_type TEXT, origin_turn INTEGER, blind BOOLEAN, label JSON
  );
  ${FIRST_VIEWS}
  `,
  `
  CREATE TABLE case_hashes (analysis TEXT, case_id TEXT, hash TEXT);
  ALTER TABLE localizations ADD COLUMN confidence DOUBLE;
  ALTER TABLE localizations ADD COLUMN undecided JSON;
  ALTER TABLE labels ADD COLUMN applies BOOLEAN;
  ${SECOND_VIEWS}
  `,
];

export const SCHEMA_VERSION = MIGRATIONS.length;
