INSERT INTO store.key_search
VALUES ($dataset_id, $signal, $p_value, $stability, $settings, $fsrank_version);
INSERT INTO store.key_feature
SELECT $dataset_id, classifier, rank, feature, importance, direction, selection_share
FROM new_features;
INSERT INTO store.key_feature_accuracy
SELECT
    $dataset_id, classifier, nested, nested_low, nested_high, apparent, all_features, chance,
    n_features
FROM new_accuracy;
