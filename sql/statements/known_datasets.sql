WITH scores AS (
    SELECT dataset_id, list(score ORDER BY selector, classifier) AS scores
    FROM store.pair_score WHERE protocol = $protocol GROUP BY dataset_id
)
SELECT name, study, fingerprint, marks, names, "values", scores, curves
FROM store.dataset
JOIN store.description ON description.dataset_id = id
JOIN store.evaluation USING (dataset_id)
JOIN scores USING (dataset_id)
WHERE protocol = $protocol AND settings = $settings
    AND name NOT IN (
        SELECT dataset FROM method_versions
        WHERE outdated AND method IN ('reading', 'metafeatures', 'scores ' || $protocol)
    )
ORDER BY name;
