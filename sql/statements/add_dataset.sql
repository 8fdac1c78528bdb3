INSERT INTO store.dataset BY NAME
SELECT
    *, $path AS path, $notes AS notes, $options AS options, $roles AS roles, $matrix AS matrix,
    $fsrank_version AS fsrank_version
FROM new_dataset
RETURNING id;
