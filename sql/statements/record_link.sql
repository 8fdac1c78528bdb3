UPDATE store.link SET files = $files;
