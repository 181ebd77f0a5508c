"""Background work: the queue in the database, and the workers that empty it."""
