SELECT * EXCLUDE (protocol, version, outdated) FROM query_table($view) WHERE protocol = $protocol;
