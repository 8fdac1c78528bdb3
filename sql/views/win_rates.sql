CREATE VIEW win_rates AS
WITH methods AS (
    SELECT dataset_id, protocol, 'selector' AS part, selector AS method, score FROM store.pair_score
    UNION ALL
    SELECT dataset_id, protocol, 'classifier', classifier, score FROM store.pair_score
),
best AS (
    SELECT
        dataset_id, protocol, part, method,
        max(score) = max(max(score)) OVER (PARTITION BY dataset_id, protocol) AS won
    FROM methods
    GROUP BY dataset_id, protocol, part, method
),
shares AS (
    SELECT *, won::INTEGER / count(*) FILTER (won) OVER (PARTITION BY dataset_id, protocol, part) AS share
    FROM best
)
SELECT protocol, part, method, sum(share) AS wins, avg(share) AS win_rate, count(*) AS datasets
FROM shares
GROUP BY protocol, part, method;

COMMENT ON VIEW win_rates IS 'How often each selector and classifier is part of the best pair.';
COMMENT ON COLUMN win_rates.protocol IS 'The protocol: standard, paper, continuous or survival.';
COMMENT ON COLUMN win_rates.part IS 'selector or classifier.';
COMMENT ON COLUMN win_rates.method IS 'Its name.';
COMMENT ON COLUMN win_rates.wins IS 'The datasets that it won. Tied methods share a win.';
COMMENT ON COLUMN win_rates.win_rate IS 'Its wins as a share of the datasets.';
COMMENT ON COLUMN win_rates.datasets IS 'The datasets on which it was scored.';
