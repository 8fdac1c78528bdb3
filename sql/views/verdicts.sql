CREATE VIEW verdicts AS
SELECT
    dataset.name AS dataset,
    key_search.verdict,
    key_search.reason,
    key_search.p_value,
    key_search.method_version < method.version AS outdated
FROM store.key_search
JOIN store.dataset ON dataset.id = key_search.dataset_id
JOIN store.method ON method.method = 'key features';

COMMENT ON VIEW verdicts IS 'Whether each dataset has signal.';
COMMENT ON COLUMN verdicts.dataset IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN verdicts.verdict IS 'signal, no signal or cannot tell.';
COMMENT ON COLUMN verdicts.reason IS 'Why one cannot tell; otherwise NULL.';
COMMENT ON COLUMN verdicts.p_value IS 'The p-value of the permutation test; NULL if none was possible.';
COMMENT ON COLUMN verdicts.outdated IS 'Whether the next sync will compute it again.';
