-- Metamodel quality over time: the leave-one-out figures of every model version.
SELECT protocol, metamodel, version, trained_at, n_datasets, spearman, plc
FROM metamodel_history
WHERE scheme = 'leave_one_out'
ORDER BY protocol, metamodel, version;
