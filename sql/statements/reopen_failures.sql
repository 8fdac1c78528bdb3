UPDATE store.failure SET verdict = 'retrying' WHERE verdict = $verdict;
