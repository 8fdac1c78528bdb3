CREATE VIEW training_sets AS
SELECT
    model.protocol,
    model.version,
    training_set.dataset,
    training_set.study,
    training_set.fingerprint,
    training_set.starter
FROM store.training_set
JOIN store.model ON model.id = training_set.model_id;

COMMENT ON VIEW training_sets IS 'The datasets that each model version learned from.';
COMMENT ON COLUMN training_sets.protocol IS 'The protocol: standard or paper.';
COMMENT ON COLUMN training_sets.version IS 'The model version, counted from 1 within a protocol.';
COMMENT ON COLUMN training_sets.dataset IS
    'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN training_sets.study IS 'The study. Datasets of one study are held out together.';
COMMENT ON COLUMN training_sets.fingerprint IS
    'A hash of the values, labels and subjects; equal for copies.';
COMMENT ON COLUMN training_sets.starter IS
    'Whether it comes from the knowledge base that ships with fsrank.';
