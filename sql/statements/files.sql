SELECT path, signature, coalesce(verdict IN ('interrupted', 'retrying'), false) AS unfinished,
    path NOT IN (SELECT path FROM store.dataset) AND dataset_id NOT NULL AS is_copy
FROM store.file
LEFT JOIN store.failure ON subject = path AND step = 'ingest';
