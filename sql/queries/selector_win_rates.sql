-- How often each selector is part of the best pair. Tied selectors share a win.
WITH best AS (
    SELECT
        dataset,
        protocol,
        selector,
        max(gmean) = max(max(gmean)) OVER (PARTITION BY dataset, protocol) AS won
    FROM pair_scores
    GROUP BY dataset, protocol, selector
),
shares AS (
    SELECT *, won::INTEGER / count(*) FILTER (won) OVER (PARTITION BY dataset, protocol) AS share
    FROM best
)
SELECT protocol, selector, sum(share) AS wins, avg(share) AS win_rate, count(*) AS datasets
FROM shares
GROUP BY ALL
ORDER BY protocol, wins DESC, selector;
