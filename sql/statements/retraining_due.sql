-- A hash of the scored datasets, unless the latest model was offered exactly these.
WITH offered AS (
    SELECT md5(coalesce(string_agg(name || identity || curves, '/' ORDER BY name), '')) AS scored
    FROM store.dataset
    JOIN store.description ON description.dataset_id = id
    JOIN store.evaluation USING (dataset_id)
    WHERE protocol = $protocol AND settings = $settings
)
SELECT scored FROM offered
WHERE scored <> (
    SELECT coalesce(arg_max(model.scored, id), md5('')) FROM store.model WHERE protocol = $protocol
) AND scored NOT IN (
    SELECT subject FROM store.failure WHERE step = $step AND verdict IN ('set aside', 'failed')
);
