CREATE VIEW transfers AS
SELECT
    transfer.question,
    CASE WHEN len(training_ids) > 1 THEN 'the rest' ELSE training.name END AS trained_on,
    tested.name AS tested_on,
    transfer.metric,
    transfer.estimate,
    transfer.low,
    transfer.high,
    transfer.model,
    len(training_ids) AS n_trained_on,
    transfer.n_samples,
    transfer.n_features,
    transfer.method_version < method.version
        OR (len(training_ids) > 1 AND len(training_ids) + 1 <> len(pool.pooled_ids)) IS TRUE AS outdated
FROM store.transfer
JOIN store.dataset AS training ON training.id = training_ids[1]
JOIN store.dataset AS tested ON tested.id = tested_id
LEFT JOIN store.pool ON pool.question = transfer.question
JOIN store.method ON method.method = 'transfers'
ORDER BY transfer.question, tested_on, n_trained_on, trained_on, transfer.rowid;

COMMENT ON VIEW transfers IS
    'Each study''s model tested on each other study of its question, and a model of all the rest on each.';
COMMENT ON COLUMN transfers.question IS 'The question.';
COMMENT ON COLUMN transfers.trained_on IS 'A dataset''s name or, from three studies, ''the rest''.';
COMMENT ON COLUMN transfers.tested_on IS 'The dataset that the locked model was tested on.';
COMMENT ON COLUMN transfers.metric IS
    'balanced_accuracy, auc or brier; concordance for survival; r2 for a number.';
COMMENT ON COLUMN transfers.estimate IS 'The figure.';
COMMENT ON COLUMN transfers.low IS 'The lower end of its 95% interval.';
COMMENT ON COLUMN transfers.high IS 'The upper end of its 95% interval.';
COMMENT ON COLUMN transfers.model IS
    'ensemble, or combined where the studies name the same covariates.';
COMMENT ON COLUMN transfers.n_trained_on IS 'How many studies the model was trained on.';
COMMENT ON COLUMN transfers.n_samples IS 'The samples that were tested.';
COMMENT ON COLUMN transfers.n_features IS 'The features that the studies share.';
COMMENT ON COLUMN transfers.outdated IS 'Whether the next sync will compute it again.';
