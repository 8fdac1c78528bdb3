SELECT id, path, identity, notes, options, roles FROM store.dataset WHERE name = $name;
