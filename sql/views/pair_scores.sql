CREATE VIEW pair_scores AS
SELECT
    dataset.name AS dataset,
    pair_score.protocol,
    pair_score.selector,
    pair_score.classifier,
    CASE WHEN metric = 'gmean' THEN score END AS gmean,
    CASE WHEN metric = 'gmean' THEN score_sd END AS gmean_sd,
    pair_score.balanced_accuracy,
    pair_score.auc,
    pair_score.mcc,
    pair_score.n_features,
    evaluation.repeats,
    evaluation.seed,
    evaluation.fsrank_version,
    pair_score.metric,
    pair_score.score,
    pair_score.score_sd,
    evaluation.method_version < method.version AS outdated
FROM store.pair_score
JOIN store.evaluation USING (dataset_id, protocol)
JOIN store.dataset ON dataset.id = pair_score.dataset_id
JOIN store.method ON method.method = 'scores ' || evaluation.protocol;

COMMENT ON VIEW pair_scores IS
    'A row for each dataset, protocol and pair. Scores of different protocols do not compare.';
COMMENT ON COLUMN pair_scores.dataset IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN pair_scores.protocol IS 'The protocol: standard, paper, continuous or survival.';
COMMENT ON COLUMN pair_scores.selector IS 'The feature selector.';
COMMENT ON COLUMN pair_scores.classifier IS 'The classifier.';
COMMENT ON COLUMN pair_scores.gmean IS
    'The mean Gmean at the best number of features. It ranks pairs, and overstates accuracy on new samples.';
COMMENT ON COLUMN pair_scores.gmean_sd IS
    'Its standard deviation between repeats; NULL after one repeat.';
COMMENT ON COLUMN pair_scores.balanced_accuracy IS
    'Balanced accuracy at that number of features; NULL under paper.';
COMMENT ON COLUMN pair_scores.auc IS 'The area under the ROC curve there; NULL under paper.';
COMMENT ON COLUMN pair_scores.mcc IS 'Matthews correlation there; NULL under paper.';
COMMENT ON COLUMN pair_scores.n_features IS 'The best number of features.';
COMMENT ON COLUMN pair_scores.repeats IS 'Repeats of cross-validation.';
COMMENT ON COLUMN pair_scores.seed IS 'The seed of every random choice.';
COMMENT ON COLUMN pair_scores.fsrank_version IS 'The release of fsrank that wrote this row.';
COMMENT ON COLUMN pair_scores.metric IS
    'gmean for classes, r2 for a number, concordance for survival.';
COMMENT ON COLUMN pair_scores.score IS
    'That metric at the best number of features. For classes it repeats gmean.';
COMMENT ON COLUMN pair_scores.score_sd IS 'Its standard deviation between repeats.';
COMMENT ON COLUMN pair_scores.outdated IS 'Whether the next sync will compute it again.';
