-- A matrix file now holds obs and var too, so its name no longer says whether results still hold.
ALTER TABLE store.dataset ADD COLUMN identity VARCHAR;
ALTER TABLE store.dataset ADD COLUMN roles JSON;
COMMENT ON COLUMN store.dataset.identity IS 'A hash of all that its results depend on.';
COMMENT ON COLUMN store.dataset.roles IS
    'The columns that hold the label, subject, batch and covariates; NULL if read by fsrank 0.1.';

ALTER TABLE store.dataset ADD COLUMN design VARCHAR;
COMMENT ON COLUMN store.dataset.design IS
    'A hash of what else copies share: batches, covariates and normalising. NULL if read by fsrank 0.1.';

CREATE TABLE store.method (
    method VARCHAR NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (method)
);
COMMENT ON TABLE store.method IS 'The current version of each method whose results are stored.';
COMMENT ON COLUMN store.method.method IS 'The method.';
COMMENT ON COLUMN store.method.version IS 'Results of a lower version are outdated.';
INSERT INTO store.method VALUES ('reading', 1);

ALTER TABLE store.dataset ADD COLUMN method_version INTEGER DEFAULT 1;
COMMENT ON COLUMN store.dataset.method_version IS
    'The version of the method that made this row; 0 if it must be made again for another reason.';
ALTER TABLE store.description ADD COLUMN method_version INTEGER DEFAULT 1;
COMMENT ON COLUMN store.description.method_version IS
    'The version of the method that made this row; 0 if it must be made again for another reason.';
ALTER TABLE store.evaluation ADD COLUMN method_version INTEGER DEFAULT 1;
COMMENT ON COLUMN store.evaluation.method_version IS
    'The version of the method that made this row; 0 if it must be made again for another reason.';
ALTER TABLE store.key_search ADD COLUMN method_version INTEGER DEFAULT 1;
COMMENT ON COLUMN store.key_search.method_version IS
    'The version of the method that made this row; 0 if it must be made again for another reason.';
ALTER TABLE store.model ADD COLUMN method_version INTEGER DEFAULT 1;
COMMENT ON COLUMN store.model.method_version IS
    'The version of the method that made this row; 0 if it must be made again for another reason.';

ALTER TABLE store.key_search ADD COLUMN verdict VARCHAR;
ALTER TABLE store.key_search ADD COLUMN reason VARCHAR;
ALTER TABLE store.key_search ADD COLUMN level DOUBLE DEFAULT 0.9;
COMMENT ON COLUMN store.key_search.verdict IS 'signal, no signal or cannot tell.';
COMMENT ON COLUMN store.key_search.reason IS 'Why one cannot tell; otherwise NULL.';
COMMENT ON COLUMN store.key_search.level IS 'The level of its intervals.';
ALTER TABLE store.key_search ALTER p_value DROP NOT NULL;
ALTER TABLE store.key_feature_accuracy ALTER nested DROP NOT NULL;
ALTER TABLE store.key_feature_accuracy ALTER apparent DROP NOT NULL;
ALTER TABLE store.key_feature_accuracy ALTER all_features DROP NOT NULL;

-- Whole analyses, and the studies of one question.
ALTER TABLE store.dataset ADD COLUMN question VARCHAR;
ALTER TABLE store.dataset ADD COLUMN symbols VARCHAR;
ALTER TABLE store.key_search ADD COLUMN file VARCHAR;
ALTER TABLE store.failure ADD COLUMN question VARCHAR;
COMMENT ON COLUMN store.dataset.question IS
    'The question that it is a study of, if one was stated.';
COMMENT ON COLUMN store.dataset.symbols IS 'A hash of its gene symbols; NULL if it has none.';
COMMENT ON COLUMN store.key_search.file IS
    'The file in store/arrays that holds all that a report shows of it; NULL from fsrank 0.1.';
COMMENT ON COLUMN store.failure.question IS
    'The question, for a step on several studies. The subject then lists their ids.';

CREATE TABLE store.analysis (
    dataset_id INTEGER NOT NULL,
    verdict VARCHAR NOT NULL,
    reason VARCHAR,
    p_value DOUBLE,
    positive VARCHAR,
    level DOUBLE NOT NULL,
    model VARCHAR NOT NULL,
    held_out VARCHAR NOT NULL,
    effects VARCHAR,
    method_version INTEGER NOT NULL,
    fsrank_version VARCHAR NOT NULL,
    PRIMARY KEY (dataset_id)
);
COMMENT ON TABLE store.analysis IS 'Each dataset that has been analysed.';
COMMENT ON COLUMN store.analysis.dataset_id IS 'The dataset, in store.dataset.';
COMMENT ON COLUMN store.analysis.verdict IS 'signal, no signal or cannot tell.';
COMMENT ON COLUMN store.analysis.reason IS 'Why one cannot tell; otherwise NULL.';
COMMENT ON COLUMN store.analysis.p_value IS 'The p-value of the permutation test for signal.';
COMMENT ON COLUMN store.analysis.positive IS 'The class that effects and coefficients are for.';
COMMENT ON COLUMN store.analysis.level IS 'The level of its intervals.';
COMMENT ON COLUMN store.analysis.model IS 'The model file in store/arrays.';
COMMENT ON COLUMN store.analysis.held_out IS
    'The file in store/arrays that holds its held-out predictions.';
COMMENT ON COLUMN store.analysis.effects IS
    'The Parquet file in store/arrays that holds each feature''s effect; NULL if it was damaged.';
COMMENT ON COLUMN store.analysis.method_version IS
    'The version of the method that made this row; 0 if it must be made again for another reason.';
COMMENT ON COLUMN store.analysis.fsrank_version IS 'The release of fsrank that wrote this row.';

CREATE TABLE store.performance (
    dataset_id INTEGER NOT NULL,
    model VARCHAR NOT NULL,
    tested_on VARCHAR NOT NULL,
    metric VARCHAR NOT NULL,
    estimate DOUBLE,
    low DOUBLE,
    high DOUBLE
);
COMMENT ON TABLE store.performance IS 'How well each analysis''s models do on unseen samples.';
COMMENT ON COLUMN store.performance.dataset_id IS 'The dataset, in store.dataset.';
COMMENT ON COLUMN store.performance.model IS 'The model.';
COMMENT ON COLUMN store.performance.tested_on IS 'new_subjects or new_batch.';
COMMENT ON COLUMN store.performance.metric IS
    'balanced_accuracy, auc or brier; concordance for survival; r2 for a number.';
COMMENT ON COLUMN store.performance.estimate IS 'The figure.';
COMMENT ON COLUMN store.performance.low IS 'The lower end of its interval.';
COMMENT ON COLUMN store.performance.high IS 'The upper end of its interval.';

CREATE TABLE store.signature (
    dataset_id INTEGER NOT NULL,
    feature VARCHAR NOT NULL,
    symbol VARCHAR,
    role VARCHAR NOT NULL,
    class VARCHAR,
    coefficient DOUBLE,
    selection_share DOUBLE
);
COMMENT ON TABLE store.signature IS 'The terms of each analysis''s signature.';
COMMENT ON COLUMN store.signature.dataset_id IS 'The dataset, in store.dataset.';
COMMENT ON COLUMN store.signature.feature IS 'The name of the feature.';
COMMENT ON COLUMN store.signature.symbol IS 'Its gene symbol.';
COMMENT ON COLUMN store.signature.role IS 'marker or normaliser.';
COMMENT ON COLUMN store.signature.class IS
    'The class whose score it is in, where there are more than two.';
COMMENT ON COLUMN store.signature.coefficient IS 'Its coefficient.';
COMMENT ON COLUMN store.signature.selection_share IS 'The share of outer folds that chose it.';

CREATE TABLE store.pool (
    question VARCHAR NOT NULL,
    dataset_ids INTEGER[] NOT NULL,
    pooled_ids INTEGER[] NOT NULL,
    positive VARCHAR,
    effects VARCHAR,
    method_version INTEGER NOT NULL,
    fsrank_version VARCHAR NOT NULL,
    PRIMARY KEY (question)
);
COMMENT ON TABLE store.pool IS 'Each question whose studies have been pooled.';
COMMENT ON COLUMN store.pool.question IS 'The question.';
COMMENT ON COLUMN store.pool.dataset_ids IS 'All its studies at the time, in order of name.';
COMMENT ON COLUMN store.pool.pooled_ids IS 'Those of them whose verdict is not cannot tell.';
COMMENT ON COLUMN store.pool.positive IS 'The class that the effects are for.';
COMMENT ON COLUMN store.pool.effects IS
    'The Parquet file in store/arrays that holds the pooled effects; NULL if there are none.';
COMMENT ON COLUMN store.pool.method_version IS
    'The version of the method that made this row; 0 if it must be made again for another reason.';
COMMENT ON COLUMN store.pool.fsrank_version IS 'The release of fsrank that wrote this row.';

CREATE TABLE store.transfer (
    question VARCHAR NOT NULL,
    training_ids INTEGER[] NOT NULL,
    tested_id INTEGER NOT NULL,
    model VARCHAR NOT NULL,
    metric VARCHAR NOT NULL,
    estimate DOUBLE,
    low DOUBLE,
    high DOUBLE,
    n_samples INTEGER NOT NULL,
    n_features INTEGER NOT NULL,
    method_version INTEGER NOT NULL,
    fsrank_version VARCHAR NOT NULL
);
COMMENT ON TABLE store.transfer IS
    'How well a model of some studies of a question does in another.';
COMMENT ON COLUMN store.transfer.question IS 'The question.';
COMMENT ON COLUMN store.transfer.training_ids IS 'The datasets that the model was trained on.';
COMMENT ON COLUMN store.transfer.tested_id IS 'The dataset that it was tested on.';
COMMENT ON COLUMN store.transfer.model IS 'ensemble or combined.';
COMMENT ON COLUMN store.transfer.metric IS
    'balanced_accuracy, auc or brier; concordance for survival; r2 for a number.';
COMMENT ON COLUMN store.transfer.estimate IS 'The figure.';
COMMENT ON COLUMN store.transfer.low IS 'The lower end of its interval.';
COMMENT ON COLUMN store.transfer.high IS 'The upper end of its interval.';
COMMENT ON COLUMN store.transfer.n_samples IS 'The samples tested.';
COMMENT ON COLUMN store.transfer.n_features IS 'The features that the studies share.';
COMMENT ON COLUMN store.transfer.method_version IS
    'The version of the method that made this row; 0 if it must be made again for another reason.';
COMMENT ON COLUMN store.transfer.fsrank_version IS 'The release of fsrank that wrote this row.';

CREATE TABLE store.link (
    files VARCHAR NOT NULL
);
COMMENT ON TABLE store.link IS
    'One row, which says whether the macros that read Parquet files are up to date.';
COMMENT ON COLUMN store.link.files IS 'A hash of the paths that they name.';
INSERT INTO store.link VALUES ('');

-- Survival and continuous outcomes, whose pairs are not ranked by Gmean.
ALTER TABLE store.dataset ADD COLUMN outcome VARCHAR DEFAULT 'classes';
ALTER TABLE store.pair_score ADD COLUMN metric VARCHAR DEFAULT 'gmean';
ALTER TABLE store.pair_score RENAME gmean TO score;
ALTER TABLE store.pair_score RENAME gmean_sd TO score_sd;
ALTER TABLE store.pair_score RENAME repeat_gmeans TO repeat_scores;
COMMENT ON COLUMN store.dataset.outcome IS 'classes, continuous or survival.';
COMMENT ON COLUMN store.pair_score.metric IS 'What the scores are: gmean, r2 or concordance.';
COMMENT ON COLUMN store.pair_score.score IS 'The mean score at the best number of features.';
COMMENT ON COLUMN store.pair_score.repeat_scores IS
    'Each repeat''s score at that number of features.';
COMMENT ON COLUMN store.pair_score.mean_curve IS 'The mean score at each of them.';

ALTER TABLE store.recommendation ADD COLUMN expected_gap DOUBLE;
COMMENT ON COLUMN store.recommendation.expected_gap IS
    'How far the pair''s Gmean is expected to fall short of the best pair''s.';

UPDATE store.dataset SET identity = matrix;
UPDATE store.key_search SET verdict = if(signal, 'signal', 'no signal');
