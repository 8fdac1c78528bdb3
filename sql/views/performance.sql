CREATE VIEW performance AS
SELECT
    dataset.name AS dataset,
    performance.model,
    performance.tested_on,
    performance.metric,
    performance.estimate,
    performance.low,
    performance.high,
    analysis.level,
    analysis.verdict,
    analysis.method_version < method.version AS outdated
FROM store.performance
JOIN store.analysis USING (dataset_id)
JOIN store.dataset ON dataset.id = analysis.dataset_id
JOIN store.method ON method.method = 'analysis'
ORDER BY dataset.name, performance.rowid;

COMMENT ON VIEW performance IS
    'How well each dataset''s models do on unseen samples. There is no row where class and batch coincide.';
COMMENT ON COLUMN performance.dataset IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN performance.model IS 'ensemble, signature, covariates or combined.';
COMMENT ON COLUMN performance.tested_on IS
    'new_subjects, or new_batch where the dataset has batches.';
COMMENT ON COLUMN performance.metric IS
    'balanced_accuracy, auc or brier; concordance for survival; r2 for a number.';
COMMENT ON COLUMN performance.estimate IS
    'The figure, with every choice made inside the training folds.';
COMMENT ON COLUMN performance.low IS
    'The lower end of its interval. For a new batch there is one from three batches.';
COMMENT ON COLUMN performance.high IS 'The upper end of its interval.';
COMMENT ON COLUMN performance.level IS 'The level of the interval.';
COMMENT ON COLUMN performance.verdict IS
    'The dataset''s verdict: signal, no signal or cannot tell.';
COMMENT ON COLUMN performance.outdated IS 'Whether the next sync will compute it again.';
