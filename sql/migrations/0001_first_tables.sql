-- The tables. People query the views in ../views, which show names in place of ids.

CREATE SCHEMA store;
CREATE SEQUENCE store.ids;

CREATE TABLE store.migration (
    version INTEGER NOT NULL,
    applied_at TIMESTAMP NOT NULL DEFAULT (now() AT TIME ZONE 'UTC'),
    fsrank_version VARCHAR NOT NULL,
    PRIMARY KEY (version)
);
COMMENT ON TABLE store.migration IS 'The migrations that have been applied.';
COMMENT ON COLUMN store.migration.version IS 'The migration''s number.';
COMMENT ON COLUMN store.migration.applied_at IS 'When it was applied, in UTC.';
COMMENT ON COLUMN store.migration.fsrank_version IS 'The release of fsrank that wrote this row.';

CREATE TABLE store.file (
    path VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    signature VARCHAR NOT NULL,
    dataset_id INTEGER,
    PRIMARY KEY (path)
);
COMMENT ON TABLE store.file IS 'Each file that has been read, or refused for good.';
COMMENT ON COLUMN store.file.path IS
    'The file: relative to the repository if it lies inside it, else absolute.';
COMMENT ON COLUMN store.file.name IS 'The file''s name less the extensions.';
COMMENT ON COLUMN store.file.signature IS
    'A hash of the sizes and times of the file, its sidecar and its sheet.';
COMMENT ON COLUMN store.file.dataset_id IS
    'The dataset that it holds or copies; NULL if it was refused.';

CREATE TABLE store.dataset (
    id INTEGER NOT NULL DEFAULT nextval('store.ids'),
    name VARCHAR NOT NULL UNIQUE,
    path VARCHAR NOT NULL,
    study VARCHAR,
    kind VARCHAR NOT NULL,
    n_samples INTEGER NOT NULL,
    n_subjects INTEGER NOT NULL,
    n_features INTEGER NOT NULL,
    n_classes INTEGER NOT NULL,
    classes VARCHAR[] NOT NULL,
    class_sizes INTEGER[] NOT NULL,
    notes VARCHAR[] NOT NULL,
    options JSON NOT NULL,
    fingerprint VARCHAR NOT NULL,
    matrix VARCHAR NOT NULL,
    added_at TIMESTAMP NOT NULL DEFAULT (now() AT TIME ZONE 'UTC'),
    fsrank_version VARCHAR NOT NULL,
    PRIMARY KEY (id)
);
COMMENT ON TABLE store.dataset IS 'Each distinct dataset.';
COMMENT ON COLUMN store.dataset.id IS 'A number that is never used again.';
COMMENT ON COLUMN store.dataset.name IS 'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN store.dataset.path IS
    'The file: relative to the repository if it lies inside it, else absolute.';
COMMENT ON COLUMN store.dataset.study IS 'The study, if one was stated.';
COMMENT ON COLUMN store.dataset.kind IS
    'The kind of data: counts, compositions, intensities or log.';
COMMENT ON COLUMN store.dataset.n_samples IS 'Samples that are cross-validated.';
COMMENT ON COLUMN store.dataset.n_subjects IS
    'Subjects among those samples; no split separates one.';
COMMENT ON COLUMN store.dataset.n_features IS 'Features.';
COMMENT ON COLUMN store.dataset.n_classes IS 'Classes that are cross-validated.';
COMMENT ON COLUMN store.dataset.classes IS 'The names of those classes.';
COMMENT ON COLUMN store.dataset.class_sizes IS 'The samples in each class, in the same order.';
COMMENT ON COLUMN store.dataset.notes IS 'What was decided or left out on reading.';
COMMENT ON COLUMN store.dataset.options IS 'The input options that it was read with.';
COMMENT ON COLUMN store.dataset.fingerprint IS
    'A hash of the values, labels and subjects; equal for copies.';
COMMENT ON COLUMN store.dataset.matrix IS
    'The file in store/arrays that holds its matrix, labels and names.';
COMMENT ON COLUMN store.dataset.added_at IS 'When it was read, in UTC.';
COMMENT ON COLUMN store.dataset.fsrank_version IS 'The release of fsrank that wrote this row.';

CREATE TABLE store.description (
    dataset_id INTEGER NOT NULL,
    names VARCHAR[] NOT NULL,
    "values" DOUBLE[] NOT NULL,
    marks UINTEGER[] NOT NULL,
    fsrank_version VARCHAR NOT NULL,
    PRIMARY KEY (dataset_id)
);
COMMENT ON TABLE store.description IS 'Each characterised dataset.';
COMMENT ON COLUMN store.description.dataset_id IS 'The dataset, in store.dataset.';
COMMENT ON COLUMN store.description.names IS 'The names of its metafeatures.';
COMMENT ON COLUMN store.description."values" IS 'Their values, in the same order.';
COMMENT ON COLUMN store.description.marks IS
    'Hashes by which its samples are recognised in other datasets.';
COMMENT ON COLUMN store.description.fsrank_version IS 'The release of fsrank that wrote this row.';

CREATE TABLE store.evaluation (
    dataset_id INTEGER NOT NULL,
    protocol VARCHAR NOT NULL,
    settings JSON NOT NULL,
    seed INTEGER NOT NULL,
    repeats INTEGER NOT NULL,
    curves VARCHAR NOT NULL,
    fsrank_version VARCHAR NOT NULL,
    PRIMARY KEY (dataset_id, protocol)
);
COMMENT ON TABLE store.evaluation IS 'Each dataset that a protocol has scored.';
COMMENT ON COLUMN store.evaluation.dataset_id IS 'The dataset, in store.dataset.';
COMMENT ON COLUMN store.evaluation.protocol IS 'The protocol: standard or paper.';
COMMENT ON COLUMN store.evaluation.settings IS 'The protocol''s settings.';
COMMENT ON COLUMN store.evaluation.seed IS 'The seed of every random choice.';
COMMENT ON COLUMN store.evaluation.repeats IS 'Repeats of cross-validation.';
COMMENT ON COLUMN store.evaluation.curves IS
    'The file in store/arrays that holds each repeat''s curves.';
COMMENT ON COLUMN store.evaluation.fsrank_version IS 'The release of fsrank that wrote this row.';

CREATE TABLE store.pair_score (
    dataset_id INTEGER NOT NULL,
    protocol VARCHAR NOT NULL,
    selector VARCHAR NOT NULL,
    classifier VARCHAR NOT NULL,
    gmean DOUBLE NOT NULL,
    gmean_sd DOUBLE,
    balanced_accuracy DOUBLE,
    auc DOUBLE,
    mcc DOUBLE,
    n_features INTEGER NOT NULL,
    repeat_gmeans DOUBLE[] NOT NULL,
    sizes INTEGER[] NOT NULL,
    mean_curve DOUBLE[] NOT NULL,
    PRIMARY KEY (dataset_id, protocol, selector, classifier)
);
COMMENT ON TABLE store.pair_score IS 'The score of each pair on each dataset.';
COMMENT ON COLUMN store.pair_score.dataset_id IS 'The dataset, in store.dataset.';
COMMENT ON COLUMN store.pair_score.protocol IS 'The protocol: standard or paper.';
COMMENT ON COLUMN store.pair_score.selector IS 'The feature selector.';
COMMENT ON COLUMN store.pair_score.classifier IS 'The classifier.';
COMMENT ON COLUMN store.pair_score.gmean IS
    'The mean Gmean at the best number of features. It ranks pairs, and overstates accuracy on new samples.';
COMMENT ON COLUMN store.pair_score.gmean_sd IS
    'Its standard deviation between repeats; NULL after one repeat.';
COMMENT ON COLUMN store.pair_score.balanced_accuracy IS
    'Balanced accuracy at that number of features; NULL under paper.';
COMMENT ON COLUMN store.pair_score.auc IS 'The area under the ROC curve there; NULL under paper.';
COMMENT ON COLUMN store.pair_score.mcc IS 'Matthews correlation there; NULL under paper.';
COMMENT ON COLUMN store.pair_score.n_features IS 'The best number of features.';
COMMENT ON COLUMN store.pair_score.repeat_gmeans IS
    'Each repeat''s Gmean at that number of features.';
COMMENT ON COLUMN store.pair_score.sizes IS 'The numbers of features that were tried.';
COMMENT ON COLUMN store.pair_score.mean_curve IS 'The mean Gmean at each of them.';

CREATE TABLE store.model (
    id INTEGER NOT NULL DEFAULT nextval('store.ids'),
    protocol VARCHAR NOT NULL,
    version INTEGER NOT NULL,
    scored VARCHAR NOT NULL,
    file VARCHAR,
    trained_at TIMESTAMP NOT NULL DEFAULT (now() AT TIME ZONE 'UTC'),
    fsrank_version VARCHAR NOT NULL,
    PRIMARY KEY (id)
);
COMMENT ON TABLE store.model IS 'Each retraining. The latest of a protocol is the one in use.';
COMMENT ON COLUMN store.model.id IS 'A number that is never used again.';
COMMENT ON COLUMN store.model.protocol IS 'The protocol: standard or paper.';
COMMENT ON COLUMN store.model.version IS 'The model version, counted from 1 within a protocol.';
COMMENT ON COLUMN store.model.scored IS 'A hash of the scored datasets that it was offered.';
COMMENT ON COLUMN store.model.file IS
    'The model file in store/arrays; NULL if there were too few datasets.';
COMMENT ON COLUMN store.model.trained_at IS 'When it was trained, in UTC.';
COMMENT ON COLUMN store.model.fsrank_version IS 'The release of fsrank that wrote this row.';

CREATE TABLE store.training_set (
    model_id INTEGER NOT NULL,
    dataset VARCHAR NOT NULL,
    study VARCHAR NOT NULL,
    fingerprint VARCHAR NOT NULL,
    starter BOOLEAN NOT NULL
);
COMMENT ON TABLE store.training_set IS 'The datasets that each model version learned from.';
COMMENT ON COLUMN store.training_set.model_id IS 'The model version, in store.model.';
COMMENT ON COLUMN store.training_set.dataset IS
    'The dataset''s name: its file name less the extensions.';
COMMENT ON COLUMN store.training_set.study IS
    'The study. Datasets of one study are held out together.';
COMMENT ON COLUMN store.training_set.fingerprint IS
    'A hash of the values, labels and subjects; equal for copies.';
COMMENT ON COLUMN store.training_set.starter IS
    'Whether it comes from the knowledge base that ships with fsrank.';

CREATE TABLE store.recommendation (
    model_id INTEGER NOT NULL,
    dataset_id INTEGER NOT NULL,
    metamodel VARCHAR NOT NULL,
    rank INTEGER NOT NULL,
    selector VARCHAR NOT NULL,
    classifier VARCHAR NOT NULL
);
COMMENT ON TABLE store.recommendation IS
    'How the latest model version ranks the pairs for each dataset.';
COMMENT ON COLUMN store.recommendation.model_id IS 'The model version, in store.model.';
COMMENT ON COLUMN store.recommendation.dataset_id IS 'The dataset, in store.dataset.';
COMMENT ON COLUMN store.recommendation.metamodel IS
    'The metamodel; probe is the one that fsrank recommends with by default.';
COMMENT ON COLUMN store.recommendation.rank IS 'The place of the pair; 1 is the first to try.';
COMMENT ON COLUMN store.recommendation.selector IS 'The feature selector.';
COMMENT ON COLUMN store.recommendation.classifier IS 'The classifier.';

CREATE TABLE store.metamodel_evaluation (
    model_id INTEGER NOT NULL,
    dataset_id INTEGER NOT NULL,
    metamodel VARCHAR NOT NULL,
    scheme VARCHAR NOT NULL,
    spearman DOUBLE,
    plc DOUBLE NOT NULL
);
COMMENT ON TABLE store.metamodel_evaluation IS
    'How well the latest model version ranked the pairs of each held-out dataset.';
COMMENT ON COLUMN store.metamodel_evaluation.model_id IS 'The model version, in store.model.';
COMMENT ON COLUMN store.metamodel_evaluation.dataset_id IS 'The dataset, in store.dataset.';
COMMENT ON COLUMN store.metamodel_evaluation.metamodel IS
    'The metamodel; probe is the one that fsrank recommends with by default.';
COMMENT ON COLUMN store.metamodel_evaluation.scheme IS
    'How studies were held out: leave_one_out or ten_fold.';
COMMENT ON COLUMN store.metamodel_evaluation.spearman IS
    'Spearman correlation with the true ranking; NULL if all pairs tie.';
COMMENT ON COLUMN store.metamodel_evaluation.plc IS
    'The area under the performance loss curve; lower is better.';

CREATE TABLE store.metamodel_summary (
    model_id INTEGER NOT NULL,
    metamodel VARCHAR NOT NULL,
    scheme VARCHAR NOT NULL,
    n_datasets INTEGER NOT NULL,
    spearman DOUBLE,
    spearman_se DOUBLE,
    plc DOUBLE,
    plc_se DOUBLE,
    PRIMARY KEY (model_id, metamodel, scheme)
);
COMMENT ON TABLE store.metamodel_summary IS 'The mean figures of each model version.';
COMMENT ON COLUMN store.metamodel_summary.model_id IS 'The model version, in store.model.';
COMMENT ON COLUMN store.metamodel_summary.metamodel IS
    'The metamodel; probe is the one that fsrank recommends with by default.';
COMMENT ON COLUMN store.metamodel_summary.scheme IS
    'How studies were held out: leave_one_out or ten_fold.';
COMMENT ON COLUMN store.metamodel_summary.n_datasets IS 'Datasets evaluated.';
COMMENT ON COLUMN store.metamodel_summary.spearman IS
    'Mean Spearman correlation with the true ranking.';
COMMENT ON COLUMN store.metamodel_summary.spearman_se IS 'Its standard error over datasets.';
COMMENT ON COLUMN store.metamodel_summary.plc IS
    'Mean area under the performance loss curve; lower is better.';
COMMENT ON COLUMN store.metamodel_summary.plc_se IS 'Its standard error over datasets.';

CREATE TABLE store.metamodel_test (
    model_id INTEGER NOT NULL,
    scheme VARCHAR NOT NULL,
    metric VARCHAR NOT NULL,
    test VARCHAR NOT NULL,
    metamodel_a VARCHAR NOT NULL,
    metamodel_b VARCHAR NOT NULL,
    n_datasets INTEGER NOT NULL,
    mean_difference DOUBLE,
    p_value DOUBLE NOT NULL,
    p_holm DOUBLE NOT NULL,
    PRIMARY KEY (model_id, scheme, metric, metamodel_a, metamodel_b)
);
COMMENT ON TABLE store.metamodel_test IS
    'Paired tests between the metamodels of each model version.';
COMMENT ON COLUMN store.metamodel_test.model_id IS 'The model version, in store.model.';
COMMENT ON COLUMN store.metamodel_test.scheme IS
    'How studies were held out: leave_one_out or ten_fold.';
COMMENT ON COLUMN store.metamodel_test.metric IS 'What is compared: spearman or plc.';
COMMENT ON COLUMN store.metamodel_test.test IS
    'paired_t or wilcoxon, with the dataset as the unit.';
COMMENT ON COLUMN store.metamodel_test.metamodel_a IS 'One metamodel.';
COMMENT ON COLUMN store.metamodel_test.metamodel_b IS 'The other.';
COMMENT ON COLUMN store.metamodel_test.n_datasets IS 'Datasets compared.';
COMMENT ON COLUMN store.metamodel_test.mean_difference IS 'The mean of a minus b.';
COMMENT ON COLUMN store.metamodel_test.p_value IS 'The raw p-value.';
COMMENT ON COLUMN store.metamodel_test.p_holm IS
    'The p-value, Holm-adjusted within its scheme and metric.';

CREATE TABLE store.metamodel_loss (
    model_id INTEGER NOT NULL,
    metamodel VARCHAR NOT NULL,
    scheme VARCHAR NOT NULL,
    pairs_tried INTEGER NOT NULL,
    loss DOUBLE NOT NULL,
    PRIMARY KEY (model_id, metamodel, scheme, pairs_tried)
);
COMMENT ON TABLE store.metamodel_loss IS 'The mean loss curves of each model version.';
COMMENT ON COLUMN store.metamodel_loss.model_id IS 'The model version, in store.model.';
COMMENT ON COLUMN store.metamodel_loss.metamodel IS
    'The metamodel; probe is the one that fsrank recommends with by default.';
COMMENT ON COLUMN store.metamodel_loss.scheme IS
    'How studies were held out: leave_one_out or ten_fold.';
COMMENT ON COLUMN store.metamodel_loss.pairs_tried IS
    'How many pairs have been tried, in the recommended order.';
COMMENT ON COLUMN store.metamodel_loss.loss IS 'The best score, minus the best among those tried.';

CREATE TABLE store.key_search (
    dataset_id INTEGER NOT NULL,
    signal BOOLEAN NOT NULL,
    p_value DOUBLE NOT NULL,
    settings JSON NOT NULL,
    fsrank_version VARCHAR NOT NULL,
    PRIMARY KEY (dataset_id)
);
COMMENT ON TABLE store.key_search IS 'Each dataset whose key features have been sought.';
COMMENT ON COLUMN store.key_search.dataset_id IS 'The dataset, in store.dataset.';
COMMENT ON COLUMN store.key_search.signal IS
    'Whether the labels can be predicted better than chance.';
COMMENT ON COLUMN store.key_search.p_value IS 'The p-value of the permutation test for signal.';
COMMENT ON COLUMN store.key_search.settings IS 'The settings of the search, with its seed.';
COMMENT ON COLUMN store.key_search.fsrank_version IS 'The release of fsrank that wrote this row.';

CREATE TABLE store.key_feature (
    dataset_id INTEGER NOT NULL,
    classifier VARCHAR NOT NULL,
    rank INTEGER NOT NULL,
    feature VARCHAR NOT NULL,
    importance DOUBLE,
    confirmed BOOLEAN NOT NULL,
    direction VARCHAR,
    detection VARCHAR,
    selection_share DOUBLE,
    correlates VARCHAR,
    n_about_as_good INTEGER,
    PRIMARY KEY (dataset_id, classifier, rank)
);
COMMENT ON TABLE store.key_feature IS 'The key features of each dataset that has signal.';
COMMENT ON COLUMN store.key_feature.dataset_id IS 'The dataset, in store.dataset.';
COMMENT ON COLUMN store.key_feature.classifier IS 'The classifier.';
COMMENT ON COLUMN store.key_feature.rank IS
    'The place of the feature in this classifier''s set; 1 is the most important.';
COMMENT ON COLUMN store.key_feature.feature IS 'The name of the feature.';
COMMENT ON COLUMN store.key_feature.importance IS 'Its importance in Boruta.';
COMMENT ON COLUMN store.key_feature.confirmed IS 'Whether Boruta confirmed it.';
COMMENT ON COLUMN store.key_feature.direction IS 'The classes in which it is highest and lowest.';
COMMENT ON COLUMN store.key_feature.detection IS
    'The share of each class''s samples in which it was detected.';
COMMENT ON COLUMN store.key_feature.selection_share IS 'The share of outer folds that chose it.';
COMMENT ON COLUMN store.key_feature.correlates IS
    'Its closest correlates, which could stand in for it.';
COMMENT ON COLUMN store.key_feature.n_about_as_good IS
    'How many other features separate the classes about as well.';

CREATE TABLE store.key_feature_accuracy (
    dataset_id INTEGER NOT NULL,
    classifier VARCHAR NOT NULL,
    nested DOUBLE NOT NULL,
    nested_low DOUBLE,
    nested_high DOUBLE,
    apparent DOUBLE NOT NULL,
    all_features DOUBLE NOT NULL,
    chance DOUBLE NOT NULL,
    nested_accuracy DOUBLE,
    nested_gmean DOUBLE,
    n_features INTEGER,
    stability DOUBLE,
    PRIMARY KEY (dataset_id, classifier)
);
COMMENT ON TABLE store.key_feature_accuracy IS
    'How well each classifier does with its key features.';
COMMENT ON COLUMN store.key_feature_accuracy.dataset_id IS 'The dataset, in store.dataset.';
COMMENT ON COLUMN store.key_feature_accuracy.classifier IS 'The classifier.';
COMMENT ON COLUMN store.key_feature_accuracy.nested IS
    'Balanced accuracy with all selection redone inside each outer fold: the estimate for new samples.';
COMMENT ON COLUMN store.key_feature_accuracy.nested_low IS 'The lower end of its interval.';
COMMENT ON COLUMN store.key_feature_accuracy.nested_high IS 'The upper end of its interval.';
COMMENT ON COLUMN store.key_feature_accuracy.apparent IS
    'Balanced accuracy with features chosen on all samples. It is optimistic.';
COMMENT ON COLUMN store.key_feature_accuracy.all_features IS 'Balanced accuracy with no selection.';
COMMENT ON COLUMN store.key_feature_accuracy.chance IS 'Balanced accuracy of guessing.';
COMMENT ON COLUMN store.key_feature_accuracy.nested_accuracy IS 'Plain accuracy, nested.';
COMMENT ON COLUMN store.key_feature_accuracy.nested_gmean IS 'Gmean, nested.';
COMMENT ON COLUMN store.key_feature_accuracy.n_features IS 'The number of key features.';
COMMENT ON COLUMN store.key_feature_accuracy.stability IS
    'How well the outer folds agree on the key features; 1 is fully.';

CREATE TABLE store.failure (
    subject VARCHAR NOT NULL,
    step VARCHAR NOT NULL,
    name VARCHAR,
    cause VARCHAR NOT NULL,
    attempts INTEGER NOT NULL,
    verdict VARCHAR NOT NULL,
    failed_at TIMESTAMP NOT NULL DEFAULT (now() AT TIME ZONE 'UTC'),
    fsrank_version VARCHAR NOT NULL,
    PRIMARY KEY (subject, step)
);
COMMENT ON TABLE store.failure IS
    'Each step that has failed, until it succeeds or its file changes.';
COMMENT ON COLUMN store.failure.subject IS
    'The path of the file, or for retraining the hash of the scored datasets.';
COMMENT ON COLUMN store.failure.step IS 'The step, with its protocol if it has one.';
COMMENT ON COLUMN store.failure.name IS 'The name of the dataset; NULL for retraining.';
COMMENT ON COLUMN store.failure.cause IS 'What went wrong, and how to mend it.';
COMMENT ON COLUMN store.failure.attempts IS 'How many times it has failed.';
COMMENT ON COLUMN store.failure.verdict IS
    'interrupted or retrying: tried at the next run. set aside: tried last, and only by fsrank sync. failed: not tried until the file changes.';
COMMENT ON COLUMN store.failure.failed_at IS 'When it last failed, in UTC.';
COMMENT ON COLUMN store.failure.fsrank_version IS 'The release of fsrank that wrote this row.';
