SELECT id, name, matrix FROM store.dataset WHERE list_contains($ids, id)
ORDER BY list_position($ids, id);
