CREATE VIEW metamodel_tests AS
SELECT
    model.protocol,
    metamodel_test.scheme,
    metamodel_test.metric,
    metamodel_test.test,
    metamodel_test.metamodel_a,
    metamodel_test.metamodel_b,
    metamodel_test.n_datasets,
    metamodel_test.mean_difference,
    metamodel_test.p_value,
    metamodel_test.p_holm,
    model.version,
    model.method_version < method.version AS outdated
FROM store.metamodel_test
JOIN store.model ON model.id = metamodel_test.model_id
JOIN store.method ON method.method = 'metamodels'
WHERE model.id IN (SELECT max(id) FROM store.model GROUP BY protocol);

COMMENT ON VIEW metamodel_tests IS 'Paired tests between the metamodels of the latest version.';
COMMENT ON COLUMN metamodel_tests.protocol IS 'The protocol: standard or paper.';
COMMENT ON COLUMN metamodel_tests.scheme IS 'How studies were held out: leave_one_out or ten_fold.';
COMMENT ON COLUMN metamodel_tests.metric IS 'What is compared: spearman or plc.';
COMMENT ON COLUMN metamodel_tests.test IS 'paired_t or wilcoxon, with the dataset as the unit.';
COMMENT ON COLUMN metamodel_tests.metamodel_a IS 'One metamodel.';
COMMENT ON COLUMN metamodel_tests.metamodel_b IS 'The other.';
COMMENT ON COLUMN metamodel_tests.n_datasets IS 'Datasets compared.';
COMMENT ON COLUMN metamodel_tests.mean_difference IS 'The mean of a minus b.';
COMMENT ON COLUMN metamodel_tests.p_value IS 'The raw p-value.';
COMMENT ON COLUMN metamodel_tests.p_holm IS
    'The p-value, Holm-adjusted within its scheme and metric.';
COMMENT ON COLUMN metamodel_tests.version IS 'The model version, counted from 1 within a protocol.';
COMMENT ON COLUMN metamodel_tests.outdated IS 'Whether the next sync will compute it again.';
