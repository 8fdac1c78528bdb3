-- A new way of reading applies to every file, even a refused one; a new method may not fail.
UPDATE store.file SET signature = ''
WHERE EXISTS (FROM new_methods ANTI JOIN store.method USING (method, version) WHERE method = 'reading');
DELETE FROM store.failure WHERE step <> 'ingest';
INSERT OR REPLACE INTO store.method SELECT method, version FROM new_methods;
