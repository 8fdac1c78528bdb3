SELECT DISTINCT protocol FROM store.model ORDER BY protocol;
