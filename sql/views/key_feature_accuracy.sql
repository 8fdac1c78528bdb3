CREATE VIEW key_feature_accuracy AS
SELECT
    dataset.name AS dataset,
    key_feature_accuracy.classifier,
    key_feature_accuracy.nested,
    key_feature_accuracy.nested_low,
    key_feature_accuracy.nested_high,
    key_feature_accuracy.apparent,
    key_feature_accuracy.all_features,
    key_feature_accuracy.chance,
    key_feature_accuracy.nested_accuracy,
    key_feature_accuracy.nested_gmean,
    key_feature_accuracy.n_features,
    key_feature_accuracy.stability,
    key_search.signal,
    key_search.p_value,
    key_search.settings,
    key_search.fsrank_version,
    key_search.verdict,
    key_search.level,
    CASE dataset.outcome
        WHEN 'continuous' THEN 'r2' WHEN 'survival' THEN 'concordance' ELSE 'balanced_accuracy'
    END AS metric,
    key_search.method_version < method.version AS outdated
FROM store.key_feature_accuracy
JOIN store.key_search USING (dataset_id)
JOIN store.dataset ON dataset.id = key_search.dataset_id
JOIN store.method ON method.method = 'key features';

COMMENT ON VIEW key_feature_accuracy IS
    'A row for each dataset and classifier, with or without signal. Quote nested.';
COMMENT ON COLUMN key_feature_accuracy.dataset IS
    'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN key_feature_accuracy.classifier IS 'The classifier.';
COMMENT ON COLUMN key_feature_accuracy.nested IS
    'Balanced accuracy with all selection redone inside each outer fold: the estimate for new samples.';
COMMENT ON COLUMN key_feature_accuracy.nested_low IS 'The lower end of its interval.';
COMMENT ON COLUMN key_feature_accuracy.nested_high IS 'The upper end of its interval.';
COMMENT ON COLUMN key_feature_accuracy.apparent IS
    'Balanced accuracy with features chosen on all samples. It is optimistic.';
COMMENT ON COLUMN key_feature_accuracy.all_features IS 'Balanced accuracy with no selection.';
COMMENT ON COLUMN key_feature_accuracy.chance IS 'Balanced accuracy of guessing.';
COMMENT ON COLUMN key_feature_accuracy.nested_accuracy IS 'Plain accuracy, nested.';
COMMENT ON COLUMN key_feature_accuracy.nested_gmean IS 'Gmean, nested.';
COMMENT ON COLUMN key_feature_accuracy.n_features IS 'The number of key features.';
COMMENT ON COLUMN key_feature_accuracy.stability IS
    'How well the outer folds agree on the key features; 1 is fully.';
COMMENT ON COLUMN key_feature_accuracy.signal IS
    'Whether the labels can be predicted better than chance.';
COMMENT ON COLUMN key_feature_accuracy.p_value IS 'The p-value of the permutation test for signal.';
COMMENT ON COLUMN key_feature_accuracy.settings IS 'The settings of the search, with its seed.';
COMMENT ON COLUMN key_feature_accuracy.fsrank_version IS
    'The release of fsrank that wrote this row.';
COMMENT ON COLUMN key_feature_accuracy.verdict IS 'signal, no signal or cannot tell. Accuracies may be NULL under the last.';
COMMENT ON COLUMN key_feature_accuracy.level IS 'The level of the interval: 0.95, or 0.9 from fsrank 0.1.';
COMMENT ON COLUMN key_feature_accuracy.metric IS
    'What nested, apparent, all_features and chance hold: balanced_accuracy, or for another outcome r2 or concordance.';
COMMENT ON COLUMN key_feature_accuracy.outdated IS 'Whether the next sync will compute it again.';
