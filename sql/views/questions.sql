CREATE VIEW questions AS
WITH studies AS (
    SELECT question, count(*) AS n, list(name ORDER BY name) AS datasets
    FROM store.dataset WHERE question NOT NULL GROUP BY question
)
SELECT
    studies.question,
    studies.datasets,
    (
        SELECT list(name ORDER BY name) FROM store.dataset WHERE list_contains(pool.pooled_ids, id)
    ) AS pooled,
    pool.positive,
    coalesce(
        pool.method_version < method.version OR len(pool.dataset_ids) <> studies.n,
        studies.n > 1
    ) AS outdated
FROM studies
LEFT JOIN store.pool USING (question)
JOIN store.method ON method.method = 'pooling';

COMMENT ON VIEW questions IS 'A row for each question that a dataset names.';
COMMENT ON COLUMN questions.question IS 'The question.';
COMMENT ON COLUMN questions.datasets IS 'Its studies.';
COMMENT ON COLUMN questions.pooled IS
    'Those that were pooled, which leaves out any whose verdict is cannot tell.';
COMMENT ON COLUMN questions.positive IS
    'The positive class of every study; NULL for survival or a number.';
COMMENT ON COLUMN questions.outdated IS 'Whether its present studies are still to be pooled.';
