-- How well each metamodel ranks the pairs of a study that it has not seen.
SELECT protocol, metamodel, n_datasets, spearman, spearman_se, plc, plc_se
FROM metamodel_summary
WHERE scheme = 'leave_one_out'
ORDER BY protocol, spearman DESC, metamodel;
