INSERT OR REPLACE INTO store.analysis
VALUES (
    $dataset_id, $verdict, $reason, $p_value, $positive, $level, $model, $held_out, $effects,
    $method_version, $fsrank_version
);
DELETE FROM store.performance WHERE dataset_id = $dataset_id;
DELETE FROM store.signature WHERE dataset_id = $dataset_id;
INSERT INTO store.performance BY NAME SELECT *, $dataset_id AS dataset_id FROM new_performance;
INSERT INTO store.signature BY NAME SELECT *, $dataset_id AS dataset_id FROM new_signature;
