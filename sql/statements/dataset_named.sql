SELECT id, path, identity, symbols, question, notes, options, roles FROM store.dataset WHERE name = $name;
