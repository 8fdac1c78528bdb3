SELECT
    protocol,
    count(*) AS scored,
    min(repeats) AS repeats,
    (SELECT max(version) FROM model_versions WHERE protocol = evaluation.protocol) AS model_version
FROM store.evaluation
GROUP BY protocol
ORDER BY protocol;
