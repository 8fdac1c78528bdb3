CREATE VIEW pair_repeats AS
SELECT
    dataset.name AS dataset,
    pair_score.protocol,
    pair_score.selector,
    pair_score.classifier,
    generate_subscripts(repeat_scores, 1) AS repeat,
    CASE WHEN metric = 'gmean' THEN unnest(repeat_scores) END AS gmean,
    pair_score.metric,
    unnest(repeat_scores) AS score,
    evaluation.method_version < method.version AS outdated
FROM store.pair_score
JOIN store.evaluation USING (dataset_id, protocol)
JOIN store.dataset ON dataset.id = pair_score.dataset_id
JOIN store.method ON method.method = 'scores ' || evaluation.protocol;

COMMENT ON VIEW pair_repeats IS 'The score of each pair in each repeat, for error bars.';
COMMENT ON COLUMN pair_repeats.dataset IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN pair_repeats.protocol IS 'The protocol: standard, paper, continuous or survival.';
COMMENT ON COLUMN pair_repeats.selector IS 'The feature selector.';
COMMENT ON COLUMN pair_repeats.classifier IS 'The classifier.';
COMMENT ON COLUMN pair_repeats.repeat IS 'The repeat, counted from 1.';
COMMENT ON COLUMN pair_repeats.gmean IS 'Its Gmean at the pair''s best number of features.';
COMMENT ON COLUMN pair_repeats.metric IS
    'gmean for classes, r2 for a number, concordance for survival.';
COMMENT ON COLUMN pair_repeats.score IS 'The value of that metric. For classes it repeats gmean.';
COMMENT ON COLUMN pair_repeats.outdated IS 'Whether the next sync will compute it again.';
