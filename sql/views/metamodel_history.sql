CREATE VIEW metamodel_history AS
SELECT
    model.protocol,
    model.version,
    model.trained_at,
    metamodel_summary.metamodel,
    metamodel_summary.scheme,
    metamodel_summary.n_datasets,
    metamodel_summary.spearman,
    metamodel_summary.spearman_se,
    metamodel_summary.plc,
    metamodel_summary.plc_se,
    model.method_version < method.version AS outdated
FROM store.metamodel_summary
JOIN store.model ON model.id = metamodel_summary.model_id
JOIN store.method ON method.method = 'metamodels';

COMMENT ON VIEW metamodel_history IS 'The mean figures of each metamodel in every model version.';
COMMENT ON COLUMN metamodel_history.protocol IS 'The protocol: standard or paper.';
COMMENT ON COLUMN metamodel_history.version IS
    'The model version, counted from 1 within a protocol.';
COMMENT ON COLUMN metamodel_history.trained_at IS 'When it was trained, in UTC.';
COMMENT ON COLUMN metamodel_history.metamodel IS
    'The metamodel; probe is the one that fsrank recommends with by default.';
COMMENT ON COLUMN metamodel_history.scheme IS
    'How studies were held out: leave_one_out or ten_fold.';
COMMENT ON COLUMN metamodel_history.n_datasets IS 'Datasets evaluated.';
COMMENT ON COLUMN metamodel_history.spearman IS 'Mean Spearman correlation with the true ranking.';
COMMENT ON COLUMN metamodel_history.spearman_se IS 'Its standard error over datasets.';
COMMENT ON COLUMN metamodel_history.plc IS
    'Mean area under the performance loss curve; lower is better.';
COMMENT ON COLUMN metamodel_history.plc_se IS 'Its standard error over datasets.';
COMMENT ON COLUMN metamodel_history.outdated IS 'Whether an earlier method trained it, so that it is not used.';
