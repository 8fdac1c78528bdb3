-- A changed file starts with a clean record. A dataset that it held before keeps its results.
DELETE FROM store.failure
WHERE step = 'ingest'
    AND subject IN (SELECT path FROM store.file WHERE path = $path AND signature <> $signature);
INSERT OR REPLACE INTO store.file VALUES ($path, $name, $signature, NULL);
