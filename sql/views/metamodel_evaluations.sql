CREATE VIEW metamodel_evaluations AS
SELECT
    dataset.name AS dataset,
    model.protocol,
    metamodel_evaluation.metamodel,
    metamodel_evaluation.scheme,
    metamodel_evaluation.spearman,
    metamodel_evaluation.plc,
    model.version,
    model.method_version < method.version AS outdated
FROM store.metamodel_evaluation
JOIN store.model ON model.id = metamodel_evaluation.model_id
JOIN store.dataset ON dataset.id = metamodel_evaluation.dataset_id
JOIN store.method ON method.method = 'metamodels'
WHERE model.id IN (SELECT max(id) FROM store.model GROUP BY protocol);

COMMENT ON VIEW metamodel_evaluations IS
    'How well each metamodel of the latest version ranked the pairs of each held-out dataset.';
COMMENT ON COLUMN metamodel_evaluations.dataset IS
    'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN metamodel_evaluations.protocol IS 'The protocol: standard or paper.';
COMMENT ON COLUMN metamodel_evaluations.metamodel IS
    'The metamodel; probe is the one that fsrank recommends with by default.';
COMMENT ON COLUMN metamodel_evaluations.scheme IS
    'How studies were held out: leave_one_out or ten_fold.';
COMMENT ON COLUMN metamodel_evaluations.spearman IS
    'Spearman correlation with the true ranking; NULL if all pairs tie.';
COMMENT ON COLUMN metamodel_evaluations.plc IS
    'The area under the performance loss curve; lower is better.';
COMMENT ON COLUMN metamodel_evaluations.version IS
    'The model version, counted from 1 within a protocol.';
COMMENT ON COLUMN metamodel_evaluations.outdated IS 'Whether the next sync will compute it again.';
