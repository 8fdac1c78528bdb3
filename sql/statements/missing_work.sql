-- What each dataset lacks, largest first so that no long task starts last on a cluster.
WITH scored AS (FROM store.evaluation WHERE protocol = $protocol AND settings = $settings),
missing AS (
    SELECT id, $characterise AS step, NULL AS curves FROM store.dataset
    ANTI JOIN store.description ON dataset_id = id
    UNION ALL
    SELECT id, $score, curves FROM store.dataset
    LEFT JOIN scored ON dataset_id = id
    WHERE coalesce(repeats, 0) < $repeats
    UNION ALL
    SELECT id, $key_features, NULL FROM store.dataset
    ANTI JOIN store.key_search ON dataset_id = id
)
SELECT missing.step, path AS subject, dataset.name, id AS dataset_id, matrix, curves
FROM missing
JOIN store.dataset USING (id)
LEFT JOIN store.failure ON failure.subject = path AND failure.step = missing.step
WHERE verdict IS NULL OR verdict IN ('interrupted', 'retrying')
ORDER BY n_samples::BIGINT * n_features DESC, dataset.name;
