-- The files from which a dataset's report is drawn. Outdated key features are not offered.
WITH current AS (SELECT method FROM method_versions WHERE dataset = $name AND NOT outdated)
SELECT
    matrix, model, held_out,
    'analysis' IN (FROM current) AS is_current,
    (SELECT file FROM store.key_search WHERE dataset_id = id AND 'key features' IN (FROM current))
        AS key_features,
    (SELECT cause FROM failures WHERE failures.dataset = $name AND step = 'analyse') AS failure
FROM store.dataset
LEFT JOIN store.analysis ON analysis.dataset_id = id
WHERE name = $name;
