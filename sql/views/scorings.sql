CREATE VIEW scorings AS
SELECT
    dataset.name AS dataset,
    evaluation.protocol,
    evaluation.settings,
    evaluation.seed,
    evaluation.repeats,
    evaluation.fsrank_version,
    evaluation.method_version < method.version AS outdated
FROM store.evaluation
JOIN store.dataset ON dataset.id = evaluation.dataset_id
JOIN store.method ON method.method = 'scores ' || evaluation.protocol;

COMMENT ON VIEW scorings IS 'How each dataset''s pair scores were made.';
COMMENT ON COLUMN scorings.dataset IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN scorings.protocol IS 'The protocol: standard, paper, continuous or survival.';
COMMENT ON COLUMN scorings.settings IS 'The protocol''s settings.';
COMMENT ON COLUMN scorings.seed IS 'The seed of every random choice.';
COMMENT ON COLUMN scorings.repeats IS 'Repeats of cross-validation.';
COMMENT ON COLUMN scorings.fsrank_version IS 'The release of fsrank that wrote this row.';
COMMENT ON COLUMN scorings.outdated IS 'Whether the next sync will compute it again.';
