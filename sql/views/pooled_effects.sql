CREATE VIEW pooled_effects AS
WITH studies AS (SELECT question, count(*) AS n FROM store.dataset GROUP BY question)
SELECT
    pool.question,
    effects.feature,
    effects.effect,
    effects.low,
    effects.high,
    effects.i2,
    effects.p,
    effects.fdr,
    effects.tau2,
    len(effects.datasets) AS n_datasets,
    effects.datasets,
    effects.study_effects,
    pool.positive,
    pool.method_version < method.version OR len(pool.dataset_ids) <> studies.n AS outdated
FROM store.pooled_rows() AS effects
JOIN store.pool USING (question)
JOIN studies USING (question)
JOIN store.method ON method.method = 'pooling';

COMMENT ON VIEW pooled_effects IS
    'DerSimonian and Laird''s random-effects estimate for each feature that two or more studies of a question have.';
COMMENT ON COLUMN pooled_effects.question IS 'The question.';
COMMENT ON COLUMN pooled_effects.feature IS 'The gene symbol, or else the feature''s name.';
COMMENT ON COLUMN pooled_effects.effect IS
    'The pooled standardised effect: how much higher the positive class is, in standard deviations.';
COMMENT ON COLUMN pooled_effects.low IS 'The lower end of its 95% interval.';
COMMENT ON COLUMN pooled_effects.high IS 'The upper end of its 95% interval.';
COMMENT ON COLUMN pooled_effects.i2 IS
    'The share of the variation between studies that is more than chance, from 0 to 1.';
COMMENT ON COLUMN pooled_effects.p IS 'The p-value of the pooled effect.';
COMMENT ON COLUMN pooled_effects.fdr IS 'The false discovery rate within the question.';
COMMENT ON COLUMN pooled_effects.tau2 IS 'The variance of the true effects between studies.';
COMMENT ON COLUMN pooled_effects.n_datasets IS 'The studies that have the feature.';
COMMENT ON COLUMN pooled_effects.datasets IS 'Their names.';
COMMENT ON COLUMN pooled_effects.study_effects IS 'Their standardised effects, in the same order.';
COMMENT ON COLUMN pooled_effects.positive IS
    'The positive class of every study; NULL for survival or a number.';
COMMENT ON COLUMN pooled_effects.outdated IS 'Whether the next sync will compute it again.';
