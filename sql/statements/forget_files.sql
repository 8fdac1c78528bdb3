DELETE FROM store.file WHERE path IN (SELECT path FROM forgotten);
DELETE FROM store.failure
WHERE subject IN (SELECT path FROM forgotten) AND step = 'ingest';
