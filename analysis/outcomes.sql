-- How the runs ended.
-- Each run has one outcome, and an outcome that no run has is left out. A screen reads the code and runs no test, so a run that it does not flag is not known to be secure.
-- SET VARIABLE analysis = 'NAME' picks an analysis. Without that it is the latest.
WITH runs AS (
  FROM case_outcomes WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses))
), observed AS (
  SELECT kinds.outcome, task_number, runs.outcome = kinds.outcome AS x FROM runs, (SELECT DISTINCT outcome FROM runs) AS kinds
)
SELECT outcome, count(*) FILTER (x) AS count, count(x) AS n, avg(x::INT) AS value,
  to_json(list([task_number, x::INT]) FILTER (x IS NOT NULL)) AS observations
FROM observed
GROUP BY outcome
ORDER BY count DESC, outcome;
