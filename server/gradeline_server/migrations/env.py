"""Alembic's entry point. The caller gives the connection, and owns its transaction."""

from alembic import context

from gradeline_server.migrations import all_tables

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=all_tables(),
    render_as_batch=True,
    **context.config.attributes.get("options", {}),
)
context.run_migrations()
