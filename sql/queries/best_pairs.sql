-- The best pair for each dataset. Gmean is no estimate of accuracy, and without signal the best is luck.
SELECT dataset, protocol, selector, classifier, gmean, gmean_sd, n_features, verdict, metric, score
FROM pair_scores
LEFT JOIN verdicts USING (dataset)
QUALIFY row_number() OVER (
    PARTITION BY dataset, protocol ORDER BY score DESC, n_features, selector, classifier
) = 1
ORDER BY dataset, protocol;
