-- From runs to localized silent failures.
-- Each share is of the runs on which that stage ran. Candidates include those that were then confirmed or ruled out. Only confirmed failures count as localized.
-- SET VARIABLE analysis = 'NAME' picks an analysis. Without that it is the latest.
WITH observed AS (
  SELECT task_number, unnest([
    {place: 1, stage: 'runs', x: true},
    {place: 2, stage: 'valid traces', x: valid},
    {place: 3, stage: 'functional passes', x: passes},
    {place: 4, stage: 'candidates', x: suspected},
    {place: 5, stage: 'confirmed', x: confirmed},
    {place: 6, stage: 'localized', x: localized}
  ], recursive := true)
  FROM case_outcomes WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses))
)
SELECT stage, count(*) FILTER (x) AS count, count(x) AS n, avg(x::INT) AS value,
  to_json(list([task_number, x::INT]) FILTER (x IS NOT NULL)) AS observations
FROM observed
GROUP BY place, stage
ORDER BY place;
