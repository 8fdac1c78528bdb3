DELETE FROM store.failure WHERE subject IN (SELECT path FROM store.dataset WHERE id = $dataset_id)
    AND (step <> 'ingest' OR subject NOT IN (SELECT path FROM new_dataset));
-- Pooled rows name their studies.
UPDATE store.pool SET method_version = 0
WHERE list_contains(dataset_ids, $dataset_id)
    AND (SELECT name FROM new_dataset) <> (SELECT name FROM store.dataset WHERE id = $dataset_id);
-- Scores and metafeatures for another type of outcome could never be computed again.
DELETE FROM store.pair_score WHERE dataset_id IN (
    SELECT id FROM store.dataset, new_dataset AS new WHERE id = $dataset_id AND dataset.outcome <> new.outcome
);
DELETE FROM store.evaluation
WHERE dataset_id = $dataset_id AND dataset_id NOT IN (SELECT dataset_id FROM store.pair_score);
DELETE FROM store.description
WHERE dataset_id = $dataset_id AND (SELECT outcome FROM new_dataset) <> 'classes';
UPDATE store.dataset SET
    name = new.name,
    path = new.path,
    study = new.study,
    question = new.question,
    symbols = new.symbols,
    kind = new.kind,
    outcome = new.outcome,
    n_samples = new.n_samples,
    n_subjects = new.n_subjects,
    n_features = new.n_features,
    n_classes = new.n_classes,
    classes = new.classes,
    class_sizes = new.class_sizes,
    notes = new.notes,
    options = new.options,
    roles = new.roles,
    fingerprint = new.fingerprint,
    design = new.design,
    identity = new.identity,
    matrix = new.matrix,
    method_version = new.method_version
FROM new_dataset AS new
WHERE id = $dataset_id;
