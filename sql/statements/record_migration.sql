INSERT INTO store.migration (version, fsrank_version) VALUES ($version, $fsrank_version);
