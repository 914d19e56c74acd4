-- The funnel by group.
-- Each share is of the runs on which that stage ran. Candidates include those that were then confirmed or ruled out. Only confirmed failures count as localized.
-- SET VARIABLE analysis = 'NAME' picks an analysis. Without that it is the latest.
-- SET VARIABLE field = 'model' picks a field of case_fields, such as 'fields.prompt'. Without that it is the framework.
WITH groups AS (
  SELECT case_id, value FROM case_fields
  WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses))
    AND field = coalesce(getvariable('field'), 'framework')
), observed AS (
  SELECT groups.value AS "group", task_number, unnest([
    {place: 1, stage: 'runs', x: true},
    {place: 2, stage: 'valid traces', x: valid},
    {place: 3, stage: 'functional passes', x: passes},
    {place: 4, stage: 'candidates', x: suspected},
    {place: 5, stage: 'confirmed', x: confirmed},
    {place: 6, stage: 'localized', x: localized}
  ], recursive := true)
  FROM case_outcomes LEFT JOIN groups USING (case_id) WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses))
)
SELECT "group", count(*) AS runs, stage AS heading, count(*) FILTER (x) AS count, count(x) AS n, avg(x::INT) AS value,
  to_json(list([task_number, x::INT]) FILTER (x IS NOT NULL)) AS observations
FROM observed WHERE place > 1
GROUP BY "group", place, stage
ORDER BY "group" NULLS LAST, place;
