-- What each dataset lacks, largest first so that no long task starts last on a cluster.
WITH current AS (
    SELECT dataset, method FROM method_versions WHERE dataset NOT NULL AND NOT outdated
),
-- A stored matrix stands in only for a file that is gone, or that can no longer be read.
unread AS (
    SELECT path FROM store.file WHERE signature = ''
    UNION SELECT subject FROM store.failure WHERE step = 'ingest' AND verdict <> 'failed'
),
well_read AS (FROM store.dataset WHERE (name, 'reading') IN (FROM current)),
-- The run's protocol for each dataset's type of outcome, and any other whose scores are outdated.
scorings AS (
    SELECT
        id,
        due.protocol,
        greatest(asked.repeats, evaluation.repeats) AS repeats,
        evaluation.repeats AS stored,
        curves,
        (name, 'scores ' || due.protocol) IN (FROM current)
            AND (asked.settings IS NULL OR evaluation.settings = asked.settings) AS holds
    FROM (
        SELECT id AS dataset_id, protocol FROM store.dataset JOIN asked USING (outcome)
        UNION SELECT dataset_id, protocol FROM store.evaluation
    ) AS due
    JOIN well_read ON id = due.dataset_id
    LEFT JOIN store.evaluation USING (dataset_id, protocol)
    LEFT JOIN asked ON asked.protocol = due.protocol
),
missing AS (
    SELECT id, 'renew' AS step FROM store.dataset
    WHERE id NOT IN (SELECT id FROM well_read) AND path NOT IN (FROM unread)
    UNION ALL BY NAME
    SELECT id, 'characterise' AS step FROM well_read
    WHERE outcome = 'classes' AND (name, 'metafeatures') NOT IN (FROM current)
    UNION ALL BY NAME
    SELECT id, 'score ' || protocol AS step, protocol, repeats, if(holds, curves, NULL) AS curves
    FROM scorings WHERE NOT holds OR stored < repeats
    UNION ALL BY NAME
    SELECT id, 'key features' AS step FROM well_read WHERE (name, 'key features') NOT IN (FROM current)
    UNION ALL BY NAME
    SELECT id, 'analyse' AS step FROM well_read WHERE (name, 'analysis') NOT IN (FROM current)
)
SELECT missing.step, path AS subject, dataset.name, id AS dataset_id, matrix, protocol, repeats, curves
FROM missing
JOIN store.dataset USING (id)
LEFT JOIN store.failure ON failure.subject = path AND failure.step = missing.step
WHERE verdict IS NULL OR verdict IN ('interrupted', 'retrying')
ORDER BY protocol NOT IN (SELECT protocol FROM asked), n_samples::BIGINT * n_features DESC, dataset.name;
