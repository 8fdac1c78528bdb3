-- How often each classifier is part of the best pair. Tied classifiers share a win.
WITH best AS (
    SELECT
        dataset,
        protocol,
        classifier,
        max(gmean) = max(max(gmean)) OVER (PARTITION BY dataset, protocol) AS won
    FROM pair_scores
    GROUP BY dataset, protocol, classifier
),
shares AS (
    SELECT *, won::INTEGER / count(*) FILTER (won) OVER (PARTITION BY dataset, protocol) AS share
    FROM best
)
SELECT protocol, classifier, sum(share) AS wins, avg(share) AS win_rate, count(*) AS datasets
FROM shares
GROUP BY ALL
ORDER BY protocol, wins DESC, classifier;
