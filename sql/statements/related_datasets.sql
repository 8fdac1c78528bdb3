SELECT id, name, path, matrix, identity, fingerprint = $fingerprint AND kind = $kind AS same_data
FROM store.dataset
WHERE name = $name OR path = $path OR same_data;
