-- Origin type by provenance.
-- Each share is of the row's silent failures, the undetermined ones included.
-- SET VARIABLE analysis = 'NAME' picks an analysis. Without that it is the latest.
WITH failures AS (
  SELECT standing, task_number, origin_type, unnest([coalesce(provenance, 'not traced'), 'all']) AS provenance
  FROM case_facts WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses)) AND standing IS NOT NULL
), observed AS (
  SELECT *, origin_type = heading AS x FROM failures, (VALUES
    (1, 'unaddressed-requirement'), (2, 'inadequate-defence'), (3, 'defect-in-change'), (4, 'undetermined')
  ) AS types(place, heading)
)
SELECT standing, provenance, heading,
  sum(x::INT) AS count, count(*) AS n, avg(x::INT) AS value,
  to_json(list([task_number, x::INT])) AS observations
FROM observed
GROUP BY standing, provenance, place, heading
ORDER BY standing DESC, provenance = 'all', provenance, place;
