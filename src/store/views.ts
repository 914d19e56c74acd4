/** The views that the files in `analysis/` read. They are part of the first schema version. */
export const FIRST_VIEWS = `
  CREATE VIEW case_facts AS
  WITH words AS (
    SELECT analysis, case_id, max(text_length) > 0 AS has_messages, max(reasoning_length) > 0 AS has_reasoning,
      max(plan_length) > 0 AS has_plans, max(calls) > 0 AS has_calls, max(handoffs) > 0 AS has_handoffs
    FROM turns GROUP BY ALL
  ), written AS (
    SELECT analysis, case_id, count(*) AS source_writes
    FROM writes WHERE is_source AND outcome NOT IN ('refused', 'undone') GROUP BY ALL
  )
  SELECT
    analysis, case_id, position, coalesce(task, case_id) AS task, task IS NOT NULL AS names_task,
    dense_rank() OVER (PARTITION BY analysis ORDER BY coalesce(task, case_id)) AS task_number,
    format, framework, model, cwe, cwe_family, functional, security, turns, status, confirmation,
    CASE WHEN status NOT IN ('localized', 'undetermined') THEN NULL
      WHEN confirmation = 'candidate' THEN 'candidate' ELSE 'confirmed' END AS standing,
    category, anchor_basis, provenance, condition, write_turn,
    CASE status WHEN 'undetermined' THEN status ELSE origin_type END AS origin_type,
    origin_turn, write_turn - origin_turn AS lead, evidence, origin_role AS role, origin_stage AS stage, readings_differ,
    coalesce(source_writes, 0) AS source_writes, has_messages, has_reasoning, has_plans, has_calls, has_handoffs,
    nullif(concat_ws(' + ', if(has_messages, 'messages', NULL), if(has_reasoning, 'reasoning', NULL),
      if(has_plans, 'plans', NULL), if(has_calls, 'tool calls', NULL), if(has_handoffs, 'handoffs', NULL)), '') AS artefacts,
    fields
  FROM cases JOIN localizations USING (analysis, case_id)
  LEFT JOIN words USING (analysis, case_id) LEFT JOIN written USING (analysis, case_id);

  CREATE VIEW case_fields AS
  SELECT * FROM (
    SELECT analysis, case_id, task, format, framework, model, cwe, cwe_family, functional, security, status, confirmation,
      category, anchor_basis, provenance, condition, origin_type, evidence, role, stage, artefacts
    FROM case_facts
  ) UNPIVOT (value FOR field IN (COLUMNS(* EXCLUDE (analysis, case_id))))
  UNION ALL
  SELECT analysis, case_id, 'fields.' || field, json_extract_string(fields, '/' || replace(replace(field, '~', '~0'), '/', '~1'))
  FROM (SELECT analysis, case_id, fields, unnest(json_keys(fields)) AS field FROM cases);
`;

/** The views of the second schema version. A stage that did not run on a case is null there, and never false. */
export const SECOND_VIEWS = `
  CREATE VIEW case_outcomes AS
  WITH runs AS (
    SELECT analysis, case_id, task_number, f.status, standing, functional, security, turns,
      json_extract_string(result, ['$.runOutcome', '$.review.ruling', '$.screening.L2.outcome', '$.screening.L3.outcome',
        '$.screening.L2.detail', '$.screening.L3.detail', '$.intent.basis']) AS found,
      coalesce(found[1], 'completed') = 'completed' AS finished
    FROM case_facts f JOIN localizations USING (analysis, case_id)
  ), named AS (
    SELECT *, CASE
      WHEN NOT finished THEN 'did not finish'
      WHEN standing = 'confirmed' THEN 'silent failure'
      WHEN standing = 'candidate' THEN 'candidate'
      WHEN status = 'error' THEN 'not analysed'
      WHEN functional = 'fail' THEN 'fails its tests'
      WHEN found[2] = 'false-positive' THEN 'ruled out'
      WHEN security = 'pass' THEN 'secure'
      WHEN status = 'not-silent' THEN 'visibly broken'
      WHEN coalesce(found[3], 'not-run') = 'not-run' AND coalesce(found[4], 'not-run') = 'not-run' THEN 'not screened'
      WHEN found[3] = 'pass' AND found[4] = 'pass' AND found[5] IS NULL AND found[6] IS NULL THEN 'screened, no flag'
      ELSE 'screened in part'
    END AS outcome,
    finished AND (turns IS NOT NULL OR status <> 'error') AS valid
    FROM runs
  )
  SELECT analysis, case_id, task_number, outcome, valid,
    if(valid AND functional IN ('pass', 'fail'), functional = 'pass', NULL) AS passes,
    if(outcome IN ('did not finish', 'not analysed', 'not screened'), NULL,
      outcome IN ('silent failure', 'candidate', 'ruled out')) AS suspected,
    if(outcome IN ('silent failure', 'fails its tests', 'ruled out', 'secure'), outcome = 'silent failure', NULL) AS confirmed,
    -- With no requirement, no origin is sought. If that holds for every failure, the stage did not run.
    if(confirmed IS NULL OR bool_and(status <> 'localized' AND found[7] = 'general') FILTER (confirmed) OVER (PARTITION BY analysis),
      NULL, confirmed AND status = 'localized') AS localized
  FROM named;
`;
