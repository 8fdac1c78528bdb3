SELECT path, signature, coalesce(verdict IN ('interrupted', 'retrying'), false) AS unfinished
FROM store.file
LEFT JOIN store.failure ON subject = path AND step = 'ingest';
