SELECT subject FROM store.failure WHERE verdict = $verdict;
