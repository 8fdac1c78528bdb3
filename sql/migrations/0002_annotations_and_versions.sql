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

UPDATE store.dataset SET identity = matrix;
UPDATE store.key_search SET verdict = if(signal, 'signal', 'no signal');
