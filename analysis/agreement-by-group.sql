-- Agreement by group.
-- The counts that `sage reliability --by` gives for an analysis, worked out apart from it, as a check.
-- SET VARIABLE analysis = 'NAME' picks an analysis. Without that it is the latest.
-- SET VARIABLE field = 'model' picks a field of case_fields, such as 'fields.prompt'. Without that it is the framework.
-- SET VARIABLE other = 'NAME' picks an annotator or another analysis. Without that the repeats are compared.
WITH failures AS (
  SELECT * FROM case_facts WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses)) AND standing IS NOT NULL
), groups AS (
  SELECT case_id, value FROM case_fields
  WHERE analysis = coalesce(getvariable('analysis'), (SELECT arg_max(analysis, sequence) FROM analyses))
    AND field = coalesce(getvariable('field'), 'framework')
), others AS (
  SELECT case_id, origin_type, origin_turn, origin_type IS NOT NULL OR origin_turn IS NOT NULL AS has_origin,
    provenance, if(write_labelled, coalesce(write_turn, 0), NULL) AS write
  FROM labels WHERE annotator = getvariable('other') AND applies IS NOT false
  UNION ALL
  SELECT case_id, origin_type, origin_turn, true, NULL, NULL
  FROM case_facts WHERE analysis = getvariable('other') AND standing IS NOT NULL
), opinions AS (
  SELECT case_id, coalesce(origins.origin_type, 'undetermined') AS origin_type, origins.origin_turn, true AS has_origin,
    NULL AS provenance, NULL AS write
  FROM failures LEFT JOIN origins USING (analysis, case_id) WHERE getvariable('other') IS NULL
  UNION ALL
  SELECT case_id, origin_type, origin_turn, true, provenance, if(provenance IS NULL, NULL, coalesce(write_turn, 0))
  FROM failures SEMI JOIN others USING (case_id)
  UNION ALL
  FROM others
), compared AS (
  SELECT case_id,
    if(bool_and(has_origin), count(*) FILTER (origin_type = 'undetermined') = 0, NULL) AS covered,
    if(covered AND count(origin_type) > 1, min(origin_type) = max(origin_type), NULL) AS same_type,
    if(covered AND count(origin_turn) > 1, max(origin_turn) - min(origin_turn), NULL) AS turns_apart,
    if(count(provenance) > 1, min(provenance) = max(provenance), NULL) AS same_provenance,
    if(count(write) > 1, min(write) = max(write), NULL) AS same_write
  FROM opinions GROUP BY case_id
), observed AS (
  SELECT standing, groups.value AS "group", task_number, unnest([
    {place: 1, heading: 'joint coverage', x: covered},
    {place: 2, heading: 'origin type', x: same_type},
    {place: 3, heading: 'exact turn', x: turns_apart = 0},
    {place: 4, heading: 'within one turn', x: turns_apart <= 1},
    {place: 5, heading: 'provenance', x: same_provenance},
    {place: 6, heading: 'introducing write', x: same_write},
    {place: 7, heading: 'provenance and write', x: if(same_provenance IS NULL OR same_write IS NULL, NULL, same_provenance AND same_write)}
  ], recursive := true)
  FROM failures JOIN compared USING (case_id) LEFT JOIN groups USING (case_id)
)
SELECT standing, "group", heading,
  sum(x::INT) AS count, count(*) AS n, avg(x::INT) AS value,
  to_json(list([task_number, x::INT])) AS observations
FROM observed WHERE x IS NOT NULL
GROUP BY standing, "group", place, heading
ORDER BY standing DESC, "group" NULLS LAST, place;
