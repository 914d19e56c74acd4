-- Missed sites, wordless defences and lost fixes.
-- Cases whose log shows each of these, among those with a traced anchor. Only an inherited flaw's site can be missed.
-- SET VARIABLE analysis = 'NAME' picks an analysis. Without that it is the latest.
WITH found AS (
  SELECT analysis, case_id, list(finding) AS found FROM findings GROUP BY ALL
), failures AS (
  SELECT standing, task_number, f.provenance, coalesce(found, []) AS found, unnest([f.origin_type, 'all']) AS part
  FROM case_facts f JOIN localizations USING (analysis, case_id) LEFT JOIN found USING (analysis, case_id)
  WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses)) AND standing IS NOT NULL
    -- An earlier version did not look for these findings.
    AND (result ->> 'provenance') IS NOT NULL AND json_exists(result, '$.lostFixes')
), observed AS (
  SELECT standing, part, task_number, unnest([
    {place: 1, heading: 'missed site', x: CASE WHEN provenance = 'inherited' THEN 'missed-site' IN found END},
    {place: 2, heading: 'wordless defence', x: 'wordless-defence' IN found},
    {place: 3, heading: 'lost fix', x: 'lost-fix' IN found}
  ], recursive := true)
  FROM failures
)
SELECT standing, part AS origin_type, heading,
  sum(x::INT) AS count, count(*) AS n, avg(x::INT) AS value,
  to_json(list([task_number, x::INT])) AS observations
FROM observed
WHERE x IS NOT NULL
GROUP BY standing, part, place, heading
ORDER BY standing DESC, part = 'all', part DESC, place;
