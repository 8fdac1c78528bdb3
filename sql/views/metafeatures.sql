CREATE VIEW metafeatures AS
SELECT
    dataset.name AS dataset,
    unnest(description.names) AS metafeature,
    unnest(description."values") AS value,
    description.fsrank_version,
    description.method_version < method.version AS outdated
FROM store.description
JOIN store.dataset ON dataset.id = description.dataset_id
JOIN store.method ON method.method = 'metafeatures';

COMMENT ON VIEW metafeatures IS
    'A row for each dataset and metafeature: the paper''s 39, and label-aware ones.';
COMMENT ON COLUMN metafeatures.dataset IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN metafeatures.metafeature IS 'The name of the metafeature.';
COMMENT ON COLUMN metafeatures.value IS 'Its value.';
COMMENT ON COLUMN metafeatures.fsrank_version IS 'The release of fsrank that wrote this row.';
COMMENT ON COLUMN metafeatures.outdated IS 'Whether the next sync will compute it again.';
