SELECT matrix AS file FROM store.dataset
UNION SELECT curves FROM store.evaluation
UNION SELECT file FROM store.model;
