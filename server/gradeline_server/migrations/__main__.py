"""Writes the next revision from the models: python -m gradeline_server.migrations "Add rubrics"."""

import subprocess
import sys
from typing import Any, Literal

from alembic import command
from alembic.operations import ops
from sqlalchemy import False_, ForeignKeyConstraint, create_engine

from ..database import UtcDateTime
from . import FOLDER, alembic_config, revisions, upgrade


def render_item(kind: str, item: Any, _context: Any) -> str | Literal[False]:
    """A revision must not change when the application's own types do."""
    if kind == "server_default" and isinstance(getattr(item, "arg", None), False_):
        return "sa.false()"  # SQLite's spelling, 0, is no boolean in PostgreSQL.
    is_time = kind == "type" and isinstance(item, UtcDateTime)
    return "sa.DateTime(timezone=True)" if is_time else False


def add_circular_keys(_context: Any, _revision: Any, scripts: list[ops.MigrationScript]) -> None:
    """Alembic leaves `use_alter` keys inside CREATE TABLE, where PostgreSQL never gets them."""
    steps = scripts[0].upgrade_ops_list[0].ops
    for table in [step for step in steps if isinstance(step, ops.CreateTableOp)]:
        for key in table.columns:
            if isinstance(key, ForeignKeyConstraint) and key.use_alter:
                addition = ops.CreateForeignKeyOp.from_constraint(key)
                addition.kw.pop("use_alter", None)
                steps.append(ops.ModifyTableOps(table.table_name, [addition]))


def main(message: str) -> None:
    with create_engine("sqlite://").begin() as connection:
        if revisions():
            upgrade(connection, revisions()[-1])
        config = alembic_config(connection)
        config.attributes["options"] = {
            "render_item": render_item,
            "process_revision_directives": add_circular_keys,
        }
        command.revision(config, message, autogenerate=True, rev_id=f"{len(revisions()) + 1:04}")
    subprocess.run([sys.executable, "-m", "ruff", "format", FOLDER / "versions"], check=True)


if __name__ == "__main__":
    main(sys.argv[1])
