-- Genes with an effect in several datasets, at an FDR of 5%: pooled within a question, or else counted.
WITH pooled AS (
    SELECT question, feature, effect, low, high, i2, fdr, unnest(datasets) AS dataset
    FROM pooled_effects WHERE fdr < 0.05
),
-- Datasets that name no question are never pooled. Features that a file only numbers are left out.
counted AS (
    SELECT DISTINCT gene AS feature, dataset
    FROM feature_effects
    WHERE fdr < 0.05 AND verdict = 'signal' AND question IS NULL
        AND NOT regexp_full_match(gene, 'feature_\d+')
)
SELECT
    feature,
    count(*) AS n_datasets,
    count(DISTINCT coalesce(study, dataset)) AS n_studies,
    string_agg(dataset, ', ' ORDER BY dataset) AS datasets,
    found.question, effect, low, high, i2, fdr
FROM (FROM pooled UNION ALL BY NAME FROM counted) AS found
JOIN datasets USING (dataset)
GROUP BY feature, found.question, effect, low, high, i2, fdr
HAVING n_datasets > 1
ORDER BY found.question, least(abs(low), abs(high)) DESC, n_studies DESC, n_datasets DESC, feature;
