"""Stamp teams, and keep refused uploads and former teammates."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

CHANGED_ROWS = {"INSERT": ["NEW"], "UPDATE": ["OLD", "NEW"], "DELETE": ["OLD"]}


def upgrade() -> None:
    _stamp_teams()
    columns = ["user_id", "team_id", "assignment_id"]
    op.create_index(op.f(f"ix_team_members_{'_'.join(columns)}"), "team_members", columns)
    op.drop_index(op.f("ix_team_members_user_id"), "team_members")
    _add_pairs_of_users("former_teammates", "user_id", "mate_id")
    _add_pairs_of_users("opened_drafts", "reader_id", "author_id")
    op.create_table(
        "refused_uploads",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("sent_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("upload_digest", sa.String(length=64), nullable=False),
        sa.Column("files_digest", sa.String(length=64), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=True),
        _key("refused_uploads", "assignment_id", "assignments"),
        _key("refused_uploads", "user_id", "users"),
        _key("refused_uploads", "submission_id", "submissions"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_refused_uploads")),
    )
    op.create_index(op.f("ix_refused_uploads_assignment_id"), "refused_uploads", ["assignment_id"])


def _stamp_teams() -> None:
    op.create_table(
        "team_stamps",
        sa.Column("team_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("stamp", sa.BigInteger(), nullable=False),
        sa.Column("latest_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("team_id", name=op.f("pk_team_stamps")),
    )
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    chance = "random()" if is_sqlite else "floor(random() * 2 ^ 52)"
    latest = "(SELECT max(submitted_at) FROM submissions WHERE submissions.team_id = {})".format
    op.execute(f"INSERT INTO team_stamps SELECT id, {chance}, {latest('teams.id')} FROM teams")
    for change, rows in CHANGED_ROWS.items():
        name = f"stamp_team_on_{change.lower()}"
        stamps = " ".join(
            f"INSERT INTO team_stamps VALUES ({row}.team_id, {chance}, {latest(f'{row}.team_id')}) "
            "ON CONFLICT (team_id) DO UPDATE "
            "SET stamp = excluded.stamp, latest_at = excluded.latest_at;"
            for row in rows
        )
        trigger = f"CREATE TRIGGER {name} AFTER {change} ON submissions FOR EACH ROW"
        if is_sqlite:
            op.execute(f"{trigger} BEGIN {stamps} END")
        else:
            op.execute(
                f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql "
                f"SET search_path FROM CURRENT AS $$ BEGIN {stamps} RETURN NULL; END $$"
            )
            op.execute(f"{trigger} EXECUTE FUNCTION {name}()")


def _add_pairs_of_users(table: str, one: str, other: str) -> None:
    columns = "assignment_id", one, other
    op.create_table(
        table,
        *(sa.Column(name, sa.Integer(), nullable=False) for name in columns),
        _key(table, "assignment_id", "assignments"),
        _key(table, one, "users"),
        _key(table, other, "users"),
        sa.PrimaryKeyConstraint(*columns, name=op.f(f"pk_{table}")),
    )


def _key(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{target}.id"], name=op.f(f"fk_{table}_{column}"))
