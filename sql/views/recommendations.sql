CREATE VIEW recommendations AS
SELECT
    dataset.name AS dataset,
    model.protocol,
    recommendation.metamodel,
    recommendation.rank,
    recommendation.selector,
    recommendation.classifier,
    model.version,
    recommendation.expected_gap,
    model.method_version < method.version AS outdated
FROM store.recommendation
JOIN store.model ON model.id = recommendation.model_id
JOIN store.dataset ON dataset.id = recommendation.dataset_id
JOIN store.method ON method.method = 'metamodels'
WHERE model.id IN (SELECT max(id) FROM store.model GROUP BY protocol);

COMMENT ON VIEW recommendations IS
    'How each metamodel of the latest version ranks the pairs for a dataset, without having seen its study.';
COMMENT ON COLUMN recommendations.dataset IS
    'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN recommendations.protocol IS 'The protocol: standard or paper.';
COMMENT ON COLUMN recommendations.metamodel IS
    'The metamodel; probe is the one that fsrank recommends with by default.';
COMMENT ON COLUMN recommendations.rank IS 'The place of the pair; 1 is the first to try.';
COMMENT ON COLUMN recommendations.selector IS 'The feature selector.';
COMMENT ON COLUMN recommendations.classifier IS 'The classifier.';
COMMENT ON COLUMN recommendations.version IS 'The model version, counted from 1 within a protocol.';
COMMENT ON COLUMN recommendations.expected_gap IS
    'How far the pair''s Gmean is expected to fall short of the best pair''s; NULL for the metamodels that give only an order.';
COMMENT ON COLUMN recommendations.outdated IS 'Whether the next sync will compute it again.';
