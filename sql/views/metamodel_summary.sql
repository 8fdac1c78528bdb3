CREATE VIEW metamodel_summary AS
SELECT
    model.protocol,
    metamodel_summary.metamodel,
    metamodel_summary.scheme,
    metamodel_summary.n_datasets,
    metamodel_summary.spearman,
    metamodel_summary.spearman_se,
    metamodel_summary.plc,
    metamodel_summary.plc_se,
    model.version,
    model.method_version < method.version AS outdated
FROM store.metamodel_summary
JOIN store.model ON model.id = metamodel_summary.model_id
JOIN store.method ON method.method = 'metamodels'
WHERE model.id IN (SELECT max(id) FROM store.model GROUP BY protocol);

COMMENT ON VIEW metamodel_summary IS 'The mean figures of each metamodel of the latest version.';
COMMENT ON COLUMN metamodel_summary.protocol IS 'The protocol: standard or paper.';
COMMENT ON COLUMN metamodel_summary.metamodel IS
    'The metamodel; probe is the one that fsrank recommends with by default.';
COMMENT ON COLUMN metamodel_summary.scheme IS
    'How studies were held out: leave_one_out or ten_fold.';
COMMENT ON COLUMN metamodel_summary.n_datasets IS 'Datasets evaluated.';
COMMENT ON COLUMN metamodel_summary.spearman IS 'Mean Spearman correlation with the true ranking.';
COMMENT ON COLUMN metamodel_summary.spearman_se IS 'Its standard error over datasets.';
COMMENT ON COLUMN metamodel_summary.plc IS
    'Mean area under the performance loss curve; lower is better.';
COMMENT ON COLUMN metamodel_summary.plc_se IS 'Its standard error over datasets.';
COMMENT ON COLUMN metamodel_summary.version IS
    'The model version, counted from 1 within a protocol.';
COMMENT ON COLUMN metamodel_summary.outdated IS 'Whether the next sync will compute it again.';
