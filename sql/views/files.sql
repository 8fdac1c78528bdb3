CREATE VIEW files AS
SELECT
    file.path,
    dataset.name AS dataset,
    file.path <> dataset.path AS is_copy
FROM store.file
JOIN store.dataset ON dataset.id = file.dataset_id;

COMMENT ON VIEW files IS 'A row for each file that holds a dataset or a copy of one.';
COMMENT ON COLUMN files.path IS
    'The file: relative to the repository if it lies inside it, else absolute.';
COMMENT ON COLUMN files.dataset IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN files.is_copy IS 'Whether the dataset was first read from another file.';
