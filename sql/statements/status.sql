SELECT
    (SELECT count(*) FROM store.dataset) AS datasets,
    (SELECT count(*) FROM store.description) AS characterised,
    (SELECT count(*) FROM store.key_search) AS searched_for_key_features,
    (SELECT count(*) FROM store.key_search WHERE signal) AS with_signal,
    (SELECT count(*) FROM store.analysis) AS analysed;
