"""Mail, which leaves through an outbox in the database."""
