SELECT matrix AS file, 'the matrix of ' || name AS holds, path FROM store.dataset
UNION ALL
SELECT curves, 'the ' || protocol || ' curves of ' || name, NULL
FROM store.evaluation JOIN store.dataset ON id = dataset_id WHERE evaluation.method_version > 0
UNION ALL
SELECT file, 'the ' || protocol || ' metamodels', NULL
FROM store.model
WHERE id IN (SELECT max(id) FROM store.model GROUP BY protocol) AND file NOT NULL AND method_version > 0;
