SELECT matrix AS file FROM store.dataset
UNION SELECT curves FROM store.evaluation
UNION SELECT file FROM store.key_search
UNION SELECT unnest([model, held_out, effects]) FROM store.analysis
UNION SELECT effects FROM store.pool
UNION SELECT file FROM store.model;
