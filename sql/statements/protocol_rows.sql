SELECT * EXCLUDE (protocol, version) FROM query_table($view) WHERE protocol = $protocol;
