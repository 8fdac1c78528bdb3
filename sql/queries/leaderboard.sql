-- Each pair's mean score, and its mean gap to the best pair of a dataset.
WITH gaps AS (
    SELECT *, max(score) OVER (PARTITION BY dataset, protocol) - score AS gap FROM pair_scores
)
SELECT
    protocol,
    selector,
    classifier,
    avg(gmean) AS mean_gmean,
    avg(gap) AS mean_gap,
    count(*) FILTER (gap = 0) AS times_best,
    count(*) AS datasets,
    avg(score) AS mean_score
FROM gaps
GROUP BY ALL
ORDER BY protocol, round(mean_gap, 12), selector, classifier;
