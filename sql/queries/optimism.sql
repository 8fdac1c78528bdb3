-- How far choosing features on all samples overstates balanced accuracy, R² or concordance.
SELECT
    dataset,
    signal,
    avg(apparent) AS apparent,
    avg(nested) AS nested,
    avg(apparent - nested) AS overstated_by
FROM key_feature_accuracy
GROUP BY ALL
ORDER BY overstated_by DESC, dataset;
