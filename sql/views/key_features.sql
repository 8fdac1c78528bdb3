CREATE VIEW key_features AS
SELECT
    dataset.name AS dataset,
    key_feature.classifier,
    key_feature.rank,
    key_feature.feature,
    key_feature.importance,
    key_feature.confirmed,
    key_feature.direction,
    key_feature.detection,
    key_feature.selection_share,
    key_feature.correlates,
    key_feature.n_about_as_good,
    key_search.method_version < method.version AS outdated
FROM store.key_feature
JOIN store.key_search USING (dataset_id)
JOIN store.dataset ON dataset.id = key_feature.dataset_id
JOIN store.method ON method.method = 'key features';

COMMENT ON VIEW key_features IS
    'The key features of each dataset, for each classifier. A dataset without signal has none.';
COMMENT ON COLUMN key_features.dataset IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN key_features.classifier IS 'The classifier.';
COMMENT ON COLUMN key_features.rank IS
    'The place of the feature in this classifier''s set; 1 is the most important.';
COMMENT ON COLUMN key_features.feature IS 'The name of the feature.';
COMMENT ON COLUMN key_features.importance IS 'Its importance in Boruta.';
COMMENT ON COLUMN key_features.confirmed IS 'Whether Boruta confirmed it.';
COMMENT ON COLUMN key_features.direction IS 'The classes in which it is highest and lowest.';
COMMENT ON COLUMN key_features.detection IS
    'The share of each class''s samples in which it was detected.';
COMMENT ON COLUMN key_features.selection_share IS 'The share of outer folds that chose it.';
COMMENT ON COLUMN key_features.correlates IS 'Its closest correlates, which could stand in for it.';
COMMENT ON COLUMN key_features.n_about_as_good IS
    'How many other features separate the classes about as well.';
COMMENT ON COLUMN key_features.outdated IS 'Whether the next sync will compute it again.';
