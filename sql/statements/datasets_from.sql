SELECT id FROM store.dataset WHERE path IN (SELECT path FROM paths);
