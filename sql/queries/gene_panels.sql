-- Each classifier's key features, with their nested balanced accuracy, R² or concordance.
SELECT
    dataset,
    classifier,
    verdicts.verdict = 'signal' AS signal,
    nested,
    chance,
    string_agg(feature, ', ' ORDER BY rank) AS features,
    verdicts.verdict,
    reason
FROM verdicts
LEFT JOIN key_feature_accuracy USING (dataset)
LEFT JOIN key_features USING (dataset, classifier)
GROUP BY ALL
ORDER BY dataset, classifier;
