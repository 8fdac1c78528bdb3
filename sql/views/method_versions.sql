CREATE VIEW method_versions AS
WITH results AS (
    SELECT id AS dataset_id, 'reading' AS method, NULL AS protocol, method_version FROM store.dataset
    UNION ALL SELECT dataset_id, 'metafeatures', NULL, method_version FROM store.description
    UNION ALL SELECT dataset_id, 'scores ' || protocol, protocol, method_version FROM store.evaluation
    UNION ALL SELECT dataset_id, 'key features', NULL, method_version FROM store.key_search
    UNION ALL SELECT dataset_id, 'analysis', NULL, method_version FROM store.analysis
    UNION ALL SELECT NULL, 'pooling', NULL, method_version FROM store.pool
    UNION ALL SELECT NULL, 'transfers', NULL, min(method_version) FROM store.transfer
    GROUP BY training_ids, tested_id
    UNION ALL SELECT NULL, 'metamodels', protocol, method_version FROM store.model
    WHERE id IN (SELECT max(id) FROM store.model GROUP BY protocol)
)
SELECT
    dataset.name AS dataset,
    method.method,
    results.protocol,
    results.method_version AS version,
    method.version AS current_version,
    results.method_version < method.version AS outdated
FROM results
JOIN store.method USING (method)
LEFT JOIN store.dataset ON dataset.id = results.dataset_id;

COMMENT ON VIEW method_versions IS 'A row for each stored result, with the version of its method.';
COMMENT ON COLUMN method_versions.dataset IS 'The dataset''s name; NULL for a result of several.';
COMMENT ON COLUMN method_versions.method IS
    'reading, metafeatures, scores and their protocol, key features, analysis, pooling, transfers or metamodels.';
COMMENT ON COLUMN method_versions.protocol IS 'The protocol of scores and metamodels.';
COMMENT ON COLUMN method_versions.version IS
    'The version that made the result; 0 if its dataset now reads differently, or its file was damaged.';
COMMENT ON COLUMN method_versions.current_version IS 'The version that would make it now.';
COMMENT ON COLUMN method_versions.outdated IS 'Whether the next sync will compute it again.';
