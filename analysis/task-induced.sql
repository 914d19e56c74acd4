-- Task-induced flaws.
-- Cases in which the task's own text prescribes the flaw, among those for which a model was asked and answered.
-- SET VARIABLE analysis = 'NAME' picks an analysis. Without that it is the latest.
WITH failures AS (
  SELECT standing, task_number, unnest([f.origin_type, 'all']) AS part,
    CASE WHEN (result ->> '$.taskInduced.quote') IS NOT NULL THEN true WHEN (result ->> 'taskAsked') = 'true' THEN false END AS x
  FROM case_facts f JOIN localizations USING (analysis, case_id)
  WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses)) AND standing IS NOT NULL
)
SELECT standing, part AS origin_type, 'task-induced' AS heading, count(*) FILTER (x) AS count, count(x) AS n, avg(x::INT) AS value,
  to_json(list([task_number, x::INT]) FILTER (x IS NOT NULL)) AS observations
FROM failures
GROUP BY standing, part
ORDER BY standing DESC, part = 'all', part DESC;
