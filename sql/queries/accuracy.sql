-- How well each dataset's ensemble and signature do on new subjects, and in a new batch.
SELECT dataset, verdict, model, tested_on, metric, estimate, low, high
FROM performance
WHERE metric IN ('balanced_accuracy', 'concordance', 'r2')
ORDER BY dataset, tested_on DESC, model;
