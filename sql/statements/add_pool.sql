INSERT OR REPLACE INTO store.pool
VALUES ($question, $dataset_ids, $pooled_ids, $positive, $effects, $method_version, $fsrank_version);
DELETE FROM store.failure WHERE question = $question;
DELETE FROM store.transfer
WHERE question = $question
    AND NOT list_has_all($pooled_ids::INTEGER[], list_append(training_ids, tested_id));
