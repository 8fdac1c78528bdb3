-- How well a model of one study, or of all the rest, does in another study of the same question.
SELECT question, trained_on, tested_on, metric, estimate, low, high
FROM transfers
WHERE metric IN ('balanced_accuracy', 'concordance', 'r2')
ORDER BY question, tested_on, n_trained_on, trained_on;
