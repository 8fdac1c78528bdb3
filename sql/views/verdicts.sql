CREATE VIEW verdicts AS
-- Both steps run the same test, and either may be turned off.
WITH tests AS (
    SELECT dataset_id, verdict, reason, p_value, method_version, 'key features' AS method
    FROM store.key_search
    UNION ALL
    SELECT dataset_id, verdict, reason, p_value, method_version, 'analysis' FROM store.analysis
)
SELECT
    dataset.name AS dataset,
    tests.verdict,
    tests.reason,
    tests.p_value,
    tests.method_version < method.version AS outdated
FROM tests
JOIN store.dataset ON dataset.id = tests.dataset_id
JOIN store.method USING (method)
QUALIFY row_number() OVER (PARTITION BY dataset.id ORDER BY outdated, tests.method) = 1;

COMMENT ON VIEW verdicts IS 'Whether each dataset has signal.';
COMMENT ON COLUMN verdicts.dataset IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN verdicts.verdict IS 'signal, no signal or cannot tell.';
COMMENT ON COLUMN verdicts.reason IS 'Why one cannot tell; otherwise NULL.';
COMMENT ON COLUMN verdicts.p_value IS
    'The p-value of the permutation test; NULL if none was possible.';
COMMENT ON COLUMN verdicts.outdated IS 'Whether the next sync will compute it again.';
