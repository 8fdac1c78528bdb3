CREATE VIEW feature_effects AS
SELECT
    dataset.name AS dataset,
    effects.feature,
    effects.symbol,
    effects.gene,
    effects.effect,
    effects.low,
    effects.high,
    effects.p,
    effects.fdr,
    effects.standardised,
    effects.standardised_se,
    effects.selection_share,
    analysis.positive,
    dataset.question,
    analysis.verdict,
    analysis.method_version < method.version AS outdated
FROM store.effect_rows() AS effects
JOIN store.analysis USING (dataset_id)
JOIN store.dataset ON dataset.id = analysis.dataset_id
JOIN store.method ON method.method = 'analysis';

COMMENT ON VIEW feature_effects IS
    'Every feature''s effect in each dataset. The figures are NULL where a feature is constant or too rare.';
COMMENT ON COLUMN feature_effects.dataset IS
    'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN feature_effects.feature IS 'The name of the feature.';
COMMENT ON COLUMN feature_effects.symbol IS 'Its gene symbol, if it has one.';
COMMENT ON COLUMN feature_effects.gene IS
    'Its symbol, or else its name: what to look for across platforms.';
COMMENT ON COLUMN feature_effects.effect IS
    'The positive class less the mean of the others, on the log2 scale. For survival, the log hazard ratio of a log2 unit; for a number, the log2 change for a unit of it.';
COMMENT ON COLUMN feature_effects.low IS 'The lower end of its 95% interval.';
COMMENT ON COLUMN feature_effects.high IS 'The upper end of its 95% interval.';
COMMENT ON COLUMN feature_effects.p IS 'The p-value, over all classes at once.';
COMMENT ON COLUMN feature_effects.fdr IS 'The false discovery rate within the dataset.';
COMMENT ON COLUMN feature_effects.standardised IS
    'The effect in standard deviations, which can be compared between platforms.';
COMMENT ON COLUMN feature_effects.standardised_se IS 'Its standard error.';
COMMENT ON COLUMN feature_effects.selection_share IS
    'The share of outer folds whose own signature took it.';
COMMENT ON COLUMN feature_effects.positive IS
    'The positive class, which may differ between datasets.';
COMMENT ON COLUMN feature_effects.question IS 'The question that the dataset is a study of.';
COMMENT ON COLUMN feature_effects.verdict IS
    'The dataset''s verdict: signal, no signal or cannot tell.';
COMMENT ON COLUMN feature_effects.outdated IS 'Whether the next sync will compute it again.';
