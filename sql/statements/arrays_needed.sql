SELECT matrix AS file, 'the matrix of ' || name AS holds, path FROM store.dataset
UNION ALL
SELECT curves, 'the ' || protocol || ' curves of ' || name, NULL
FROM store.evaluation JOIN store.dataset ON id = dataset_id WHERE evaluation.method_version > 0
UNION ALL
SELECT file, 'the key features of ' || name, NULL
FROM store.key_search JOIN store.dataset ON id = dataset_id
WHERE file NOT NULL AND key_search.method_version > 0
UNION ALL
SELECT unnest([model, held_out]), 'the analysis of ' || name, NULL
FROM store.analysis JOIN store.dataset ON id = dataset_id WHERE analysis.method_version > 0
UNION ALL
SELECT effects, 'the effects of ' || name, NULL
FROM store.analysis JOIN store.dataset ON id = dataset_id WHERE effects NOT NULL
UNION ALL
SELECT effects, 'the pooled effects of ' || question, NULL FROM store.pool WHERE effects NOT NULL
UNION ALL
SELECT file, 'the ' || protocol || ' metamodels', NULL
FROM store.model
WHERE id IN (SELECT max(id) FROM store.model GROUP BY protocol) AND file NOT NULL AND method_version > 0;
