"""The web app, the database and the queue."""
