DELETE FROM store.failure WHERE subject = $subject AND step = $step;
