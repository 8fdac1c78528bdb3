SELECT method, version FROM store.method;
