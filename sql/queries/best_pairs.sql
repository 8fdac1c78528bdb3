-- The best pair for each dataset. Gmean ranks pairs, and is no estimate of accuracy.
SELECT dataset, protocol, selector, classifier, gmean, gmean_sd, n_features
FROM pair_scores
QUALIFY row_number() OVER (
    PARTITION BY dataset, protocol ORDER BY gmean DESC, n_features, selector, classifier
) = 1
ORDER BY dataset, protocol;
