INSERT INTO store.training_set
SELECT $model_id, dataset, study, fingerprint, starter FROM new_training_set;

INSERT INTO store.recommendation BY NAME
SELECT $model_id AS model_id, id AS dataset_id, new.* EXCLUDE (dataset)
FROM new_recommendations AS new JOIN store.dataset ON name = new.dataset
ORDER BY name, metamodel, rank;

INSERT INTO store.metamodel_evaluation
SELECT $model_id, id, metamodel, scheme, spearman, plc
FROM new_evaluations AS new JOIN store.dataset ON name = new.dataset
ORDER BY name, metamodel, scheme;

INSERT INTO store.metamodel_summary BY NAME SELECT *, $model_id AS model_id FROM new_summary;
INSERT INTO store.metamodel_test BY NAME SELECT *, $model_id AS model_id FROM new_tests;
INSERT INTO store.metamodel_loss BY NAME SELECT *, $model_id AS model_id FROM new_loss_curves;
