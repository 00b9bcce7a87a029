"""The pictures of a gather. They take the report of a `gather` or a `graph` case alike."""
