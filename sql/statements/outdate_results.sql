-- They stay readable until they are computed again.
UPDATE store.description SET method_version = 0 WHERE dataset_id = $dataset_id;
UPDATE store.evaluation SET method_version = 0 WHERE dataset_id = $dataset_id;
UPDATE store.key_search SET method_version = 0 WHERE dataset_id = $dataset_id;
-- But scores for another type of outcome than it now has will never be computed again.
DELETE FROM store.evaluation
WHERE dataset_id = $dataset_id AND if(protocol IN ('standard', 'paper'), 'classes', protocol) <> $outcome;
DELETE FROM store.pair_score WHERE dataset_id = $dataset_id AND $outcome <> 'classes';
DELETE FROM store.description WHERE dataset_id = $dataset_id AND $outcome <> 'classes';
DELETE FROM store.numeric_pair_score WHERE dataset_id = $dataset_id AND protocol <> $outcome;
