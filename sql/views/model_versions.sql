CREATE VIEW model_versions AS
SELECT
    model.protocol,
    model.version,
    model.trained_at,
    model.file,
    model.fsrank_version,
    model.method_version < method.version AS outdated
FROM store.model
JOIN store.method ON method.method = 'metamodels'
WHERE model.file IS NOT NULL;

COMMENT ON VIEW model_versions IS 'A row for each trained model version.';
COMMENT ON COLUMN model_versions.protocol IS 'The protocol: standard or paper.';
COMMENT ON COLUMN model_versions.version IS 'The model version, counted from 1 within a protocol.';
COMMENT ON COLUMN model_versions.trained_at IS 'When it was trained, in UTC.';
COMMENT ON COLUMN model_versions.file IS 'The model file in store/arrays.';
COMMENT ON COLUMN model_versions.fsrank_version IS 'The release of fsrank that wrote this row.';
COMMENT ON COLUMN model_versions.outdated IS 'Whether an earlier method trained it, so that it is not used.';
