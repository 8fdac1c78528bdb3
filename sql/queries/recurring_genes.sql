-- Genes that are key in several datasets. Features that a file only numbers are left out.
SELECT
    feature,
    count(DISTINCT dataset) AS n_datasets,
    count(DISTINCT coalesce(study, dataset)) AS n_studies,
    string_agg(DISTINCT dataset, ', ' ORDER BY dataset) AS datasets
FROM key_features
JOIN datasets USING (dataset)
WHERE NOT regexp_full_match(feature, 'feature_\d+')
GROUP BY feature
HAVING n_datasets > 1
ORDER BY n_studies DESC, n_datasets DESC, feature;
