CREATE VIEW metamodel_losses AS
SELECT
    model.protocol,
    metamodel_loss.metamodel,
    metamodel_loss.scheme,
    metamodel_loss.pairs_tried,
    metamodel_loss.loss,
    model.version,
    model.method_version < method.version AS outdated
FROM store.metamodel_loss
JOIN store.model ON model.id = metamodel_loss.model_id
JOIN store.method ON method.method = 'metamodels'
WHERE model.id IN (SELECT max(id) FROM store.model GROUP BY protocol);

COMMENT ON VIEW metamodel_losses IS 'The mean loss curve of each metamodel of the latest version.';
COMMENT ON COLUMN metamodel_losses.protocol IS 'The protocol: standard or paper.';
COMMENT ON COLUMN metamodel_losses.metamodel IS
    'The metamodel; probe is the one that fsrank recommends with by default.';
COMMENT ON COLUMN metamodel_losses.scheme IS
    'How studies were held out: leave_one_out or ten_fold.';
COMMENT ON COLUMN metamodel_losses.pairs_tried IS
    'How many pairs have been tried, in the recommended order.';
COMMENT ON COLUMN metamodel_losses.loss IS 'The best score, minus the best among those tried.';
COMMENT ON COLUMN metamodel_losses.version IS
    'The model version, counted from 1 within a protocol.';
COMMENT ON COLUMN metamodel_losses.outdated IS 'Whether the next sync will compute it again.';
