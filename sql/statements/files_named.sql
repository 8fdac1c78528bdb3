-- The files of a dataset and of its copies; or else the copies and failed files of that name.
WITH named AS (SELECT id, path FROM store.dataset WHERE name = $name)
SELECT path FROM named
UNION SELECT path FROM store.file WHERE dataset_id IN (SELECT id FROM named)
UNION SELECT path FROM store.file WHERE name = $name AND NOT EXISTS (FROM named)
UNION SELECT subject FROM store.failure WHERE name = $name AND NOT EXISTS (FROM named)
ORDER BY path;
