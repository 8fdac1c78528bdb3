SELECT id FROM store.dataset WHERE id = $dataset_id;
