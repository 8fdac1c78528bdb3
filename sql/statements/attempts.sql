SELECT attempts FROM store.failure WHERE subject = $subject AND step = $step;
