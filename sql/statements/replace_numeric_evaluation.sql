DELETE FROM store.numeric_pair_score WHERE dataset_id = $dataset_id;
INSERT INTO store.numeric_pair_score BY NAME
SELECT *, $dataset_id AS dataset_id, $protocol AS protocol FROM new_scores;
INSERT OR REPLACE INTO store.evaluation
VALUES (
    $dataset_id, $protocol, $settings, $seed, $repeats, $curves, $fsrank_version, $method_version
);
