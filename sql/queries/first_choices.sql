-- What following each metamodel's first choice would have cost, against the best pair.
WITH gaps AS (
    SELECT *, max(gmean) OVER (PARTITION BY dataset, protocol) - gmean AS gap FROM pair_scores
)
SELECT protocol, metamodel, avg(gap) AS mean_gap, max(gap) AS worst_gap, count(*) AS datasets
FROM recommendations
JOIN gaps USING (dataset, protocol, selector, classifier)
WHERE rank = 1
GROUP BY ALL
ORDER BY protocol, mean_gap, metamodel;
