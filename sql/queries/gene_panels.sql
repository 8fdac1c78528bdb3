-- Each classifier's key features, with their nested balanced accuracy.
SELECT
    dataset,
    classifier,
    signal,
    nested,
    chance,
    string_agg(feature, ', ' ORDER BY rank) AS features
FROM key_feature_accuracy
LEFT JOIN key_features USING (dataset, classifier)
GROUP BY ALL
ORDER BY dataset, classifier;
