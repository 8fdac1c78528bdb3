SELECT version, fsrank_version FROM store.migration ORDER BY version DESC LIMIT 1;
