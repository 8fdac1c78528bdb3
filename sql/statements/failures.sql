SELECT subject, step, verdict FROM store.failure;
