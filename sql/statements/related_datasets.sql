SELECT
    id, name, path, matrix, identity, symbols, question, method_version,
    fingerprint = $fingerprint AND kind = $kind AND coalesce(design = $design, true) AS same_data
FROM store.dataset
WHERE name = $name OR path = $path OR same_data
ORDER BY path <> $path, id;
