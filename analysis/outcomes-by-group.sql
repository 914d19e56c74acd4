-- How the runs ended, by group.
-- Each run has one outcome, and an outcome that no run has is left out. A screen reads the code and runs no test, so a run that it does not flag is not known to be secure.
-- SET VARIABLE analysis = 'NAME' picks an analysis. Without that it is the latest.
-- SET VARIABLE field = 'model' picks a field of case_fields, such as 'fields.prompt'. Without that it is the framework.
WITH groups AS (
  SELECT case_id, value FROM case_fields
  WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses))
    AND field = coalesce(getvariable('field'), 'framework')
), runs AS (
  SELECT outcome, task_number, groups.value AS "group" FROM case_outcomes LEFT JOIN groups USING (case_id)
  WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses))
), observed AS (
  SELECT "group", task_number, heading, size, outcome = heading AS x
  FROM runs, (SELECT outcome AS heading, count(*) AS size FROM runs GROUP BY ALL)
)
SELECT "group", heading, count(*) FILTER (x) AS count, count(x) AS n, avg(x::INT) AS value,
  to_json(list([task_number, x::INT]) FILTER (x IS NOT NULL)) AS observations
FROM observed
GROUP BY "group", heading, size
ORDER BY "group" NULLS LAST, size DESC, heading;
