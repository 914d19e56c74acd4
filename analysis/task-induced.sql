-- Task-induced flaws.
-- Cases in which the task's own text prescribes the flaw. Only a model judge is asked, so a heuristic one gives no rows.
-- SET VARIABLE analysis = 'NAME' picks an analysis. Without that it is the latest.
WITH failures AS (
  SELECT standing, task_number, unnest([origin_type, 'all']) AS part,
    (analysis, case_id) IN (SELECT (analysis, case_id) FROM findings WHERE finding = 'task-induced') AS x
  FROM case_facts SEMI JOIN (FROM analyses WHERE judge_kind = 'model') USING (analysis)
  WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses)) AND standing IS NOT NULL
)
SELECT standing, part AS origin_type, 'task-induced' AS heading,
  sum(x::INT) AS count, count(*) AS n, avg(x::INT) AS value,
  to_json(list([task_number, x::INT])) AS observations
FROM failures
GROUP BY standing, part
ORDER BY standing DESC, part = 'all', part DESC;
