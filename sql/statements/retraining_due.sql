-- A hash of the scored datasets, unless the latest model is current and was offered exactly these.
WITH offered AS (
    SELECT md5(coalesce(string_agg(name || identity || curves, '/' ORDER BY name), '')) AS scored
    FROM store.dataset
    JOIN store.description ON description.dataset_id = id
    JOIN store.evaluation USING (dataset_id)
    WHERE protocol = $protocol AND settings = $settings
        AND name NOT IN (
            SELECT dataset FROM method_versions
            WHERE outdated AND method IN ('reading', 'metafeatures', 'scores ' || $protocol)
        )
)
SELECT scored FROM offered
WHERE scored <> (
    SELECT coalesce(arg_max(if(method_version < $method_version, '', model.scored), id), md5(''))
    FROM store.model WHERE protocol = $protocol
) AND scored NOT IN (
    SELECT subject FROM store.failure WHERE step = $step AND verdict IN ('set aside', 'failed')
);
