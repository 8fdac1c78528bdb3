-- Its copies, and the files that were refused its name, are read again at the next run.
DELETE FROM store.file
WHERE dataset_id = $dataset_id OR name IN (SELECT name FROM store.dataset WHERE id = $dataset_id);
DELETE FROM store.failure WHERE name IN (SELECT name FROM store.dataset WHERE id = $dataset_id);

DELETE FROM store.description WHERE dataset_id = $dataset_id;
DELETE FROM store.evaluation WHERE dataset_id = $dataset_id;
DELETE FROM store.pair_score WHERE dataset_id = $dataset_id;
DELETE FROM store.recommendation WHERE dataset_id = $dataset_id;
DELETE FROM store.metamodel_evaluation WHERE dataset_id = $dataset_id;
DELETE FROM store.key_search WHERE dataset_id = $dataset_id;
DELETE FROM store.key_feature WHERE dataset_id = $dataset_id;
DELETE FROM store.key_feature_accuracy WHERE dataset_id = $dataset_id;
DELETE FROM store.analysis WHERE dataset_id = $dataset_id;
DELETE FROM store.performance WHERE dataset_id = $dataset_id;
DELETE FROM store.signature WHERE dataset_id = $dataset_id;
DELETE FROM store.dataset WHERE id = $dataset_id;
