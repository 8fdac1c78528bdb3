CREATE VIEW pair_curves AS
SELECT
    dataset.name AS dataset,
    pair_score.protocol,
    pair_score.selector,
    pair_score.classifier,
    unnest(sizes) AS n_features,
    CASE WHEN metric = 'gmean' THEN unnest(mean_curve) END AS gmean,
    pair_score.metric,
    unnest(mean_curve) AS score,
    evaluation.method_version < method.version AS outdated
FROM store.pair_score
JOIN store.evaluation USING (dataset_id, protocol)
JOIN store.dataset ON dataset.id = pair_score.dataset_id
JOIN store.method ON method.method = 'scores ' || evaluation.protocol;

COMMENT ON VIEW pair_curves IS 'The mean score of each pair at each number of features.';
COMMENT ON COLUMN pair_curves.dataset IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN pair_curves.protocol IS 'The protocol: standard, paper, continuous or survival.';
COMMENT ON COLUMN pair_curves.selector IS 'The feature selector.';
COMMENT ON COLUMN pair_curves.classifier IS 'The classifier.';
COMMENT ON COLUMN pair_curves.n_features IS 'The number of top features.';
COMMENT ON COLUMN pair_curves.gmean IS 'The mean Gmean with that many.';
COMMENT ON COLUMN pair_curves.metric IS
    'gmean for classes, r2 for a number, concordance for survival.';
COMMENT ON COLUMN pair_curves.score IS 'The value of that metric. For classes it repeats gmean.';
COMMENT ON COLUMN pair_curves.outdated IS 'Whether the next sync will compute it again.';
