SELECT name FROM store.dataset;
