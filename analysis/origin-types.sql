-- Silent failures by origin type. Candidates, which nothing has confirmed, are counted apart.
-- SET VARIABLE analysis = 'NAME' picks an analysis. Without that it is the latest.
SELECT
  coalesce(origin_type, 'undetermined') AS origin_type,
  count(*) FILTER (confirmation <> 'candidate') AS confirmed,
  count(*) FILTER (confirmation = 'candidate') AS candidates
FROM localizations
WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses))
  AND status IN ('localized', 'undetermined')
GROUP BY ALL
ORDER BY confirmed DESC, candidates DESC, origin_type;
