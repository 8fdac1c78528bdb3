-- The one pair to use on each dataset that has signal, and the Gmean that it is expected to lose against the best.
SELECT dataset, protocol, selector, classifier, expected_gap AS expected_loss, recommendations.outdated
FROM recommendations
JOIN verdicts USING (dataset)
WHERE rank = 1 AND metamodel IN ('probe', 'instant') AND verdict = 'signal'
QUALIFY row_number() OVER (PARTITION BY dataset, protocol ORDER BY metamodel = 'probe' DESC) = 1
ORDER BY dataset, protocol;
