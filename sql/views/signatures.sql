CREATE VIEW signatures AS
SELECT
    dataset.name AS dataset,
    signature.feature,
    signature.symbol,
    signature.role,
    signature.coefficient,
    signature.selection_share,
    coalesce(signature.class, analysis.positive) AS class,
    analysis.method_version < method.version AS outdated
FROM store.signature
JOIN store.analysis USING (dataset_id)
JOIN store.dataset ON dataset.id = analysis.dataset_id
JOIN store.method ON method.method = 'analysis'
ORDER BY dataset.name, signature.rowid;

COMMENT ON VIEW signatures IS
    'The features of each dataset''s signature. A dataset without signal has none.';
COMMENT ON COLUMN signatures.dataset IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN signatures.feature IS 'The name of the feature.';
COMMENT ON COLUMN signatures.symbol IS 'Its gene symbol, if the dataset has symbols.';
COMMENT ON COLUMN signatures.role IS 'marker or normaliser.';
COMMENT ON COLUMN signatures.coefficient IS
    'Its coefficient. The exported report has the whole formula.';
COMMENT ON COLUMN signatures.selection_share IS
    'The share of outer folds whose own signature took it.';
COMMENT ON COLUMN signatures.class IS
    'The class whose score the coefficient adds to; NULL for survival or a number.';
COMMENT ON COLUMN signatures.outdated IS 'Whether the next sync will compute it again.';
