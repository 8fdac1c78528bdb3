SELECT id, path FROM store.dataset WHERE name = $name;
