INSERT OR REPLACE INTO store.key_search (
    dataset_id, signal, verdict, reason, p_value, level, settings, file, method_version,
    fsrank_version
)
VALUES (
    $dataset_id, $verdict = 'signal', $verdict, $reason, $p_value, $level, $settings, $file,
    $method_version, $fsrank_version
);
DELETE FROM store.key_feature WHERE dataset_id = $dataset_id;
DELETE FROM store.key_feature_accuracy WHERE dataset_id = $dataset_id;
INSERT INTO store.key_feature
SELECT
    $dataset_id, classifier, rank, feature, importance, confirmed, direction, detection,
    selection_share, correlates, n_about_as_good
FROM new_features;
INSERT INTO store.key_feature_accuracy
SELECT
    $dataset_id, classifier, nested, nested_low, nested_high, apparent, all_features, chance,
    nested_accuracy, nested_gmean, n_features, stability
FROM new_accuracy;
