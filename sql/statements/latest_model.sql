SELECT file FROM store.model WHERE protocol = $protocol ORDER BY id DESC LIMIT 1;
