INSERT INTO store.key_search
VALUES ($dataset_id, $signal, $p_value, $settings, $fsrank_version);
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
