-- Each pair's mean score, and its mean gap to the best pair of a dataset of classes.
WITH gaps AS (
    SELECT *, max(gmean) OVER (PARTITION BY dataset, protocol) - gmean AS gap FROM pair_scores
    WHERE metric = 'gmean'
)
SELECT
    protocol,
    selector,
    classifier,
    avg(gmean) AS mean_gmean,
    avg(gap) AS mean_gap,
    count(*) FILTER (gap = 0) AS times_best,
    count(*) AS datasets
FROM gaps
GROUP BY ALL
ORDER BY protocol, round(mean_gap, 12), selector, classifier;
