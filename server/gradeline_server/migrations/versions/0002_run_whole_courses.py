"""Run whole courses."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "lti_platforms",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("title", sa.String(length=100), nullable=False),
        sa.Column("issuer", sa.String(length=255), nullable=False),
        sa.Column("client_id", sa.String(length=255), nullable=False),
        sa.Column("login_url", sa.Text(), nullable=False),
        sa.Column("token_url", sa.Text(), nullable=False),
        sa.Column("key_set_url", sa.Text(), nullable=False),
        sa.Column("audience", sa.Text(), nullable=False),
        sa.Column("is_on", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_platforms")),
        sa.UniqueConstraint("issuer", "client_id", name=op.f("uq_lti_platforms_issuer_client_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lti_tickets",
        sa.Column("secret_hash", sa.String(length=64), nullable=False),
        sa.Column("facts", sa.JSON(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("secret_hash", name=op.f("pk_lti_tickets")),
    )
    with op.batch_alter_table("lti_tickets", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_lti_tickets_expires_at"), ["expires_at"], unique=False)

    op.create_table(
        "accommodations",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("time_percent", sa.Integer(), nullable=False),
        sa.Column("days", sa.Integer(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("late_days", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_accommodations_course_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_accommodations_user_id")),
        sa.PrimaryKeyConstraint("course_id", "user_id", name=op.f("pk_accommodations")),
    )
    op.create_table(
        "grade_schemes",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("scheme", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_grade_schemes_course_id")
        ),
        sa.PrimaryKeyConstraint("course_id", name=op.f("pk_grade_schemes")),
    )
    op.create_table(
        "lti_contexts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("platform_id", sa.Integer(), nullable=False),
        sa.Column("deployment_id", sa.String(length=255), nullable=False),
        sa.Column("lms_id", sa.String(length=255), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("title", sa.String(length=200), nullable=False),
        sa.Column("roster_url", sa.Text(), nullable=False),
        sa.Column("columns_url", sa.Text(), nullable=False),
        sa.Column("sync_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("synced_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("sync_error", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_lti_contexts_course_id")
        ),
        sa.ForeignKeyConstraint(
            ["platform_id"], ["lti_platforms.id"], name=op.f("fk_lti_contexts_platform_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_contexts")),
        sa.UniqueConstraint(
            "platform_id",
            "deployment_id",
            "lms_id",
            name=op.f("uq_lti_contexts_platform_id_deployment_id_lms_id"),
        ),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("lti_contexts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_lti_contexts_course_id"), ["course_id"], unique=False)

    op.create_table(
        "lti_people",
        sa.Column("platform_id", sa.Integer(), nullable=False),
        sa.Column("subject", sa.String(length=255), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["platform_id"], ["lti_platforms.id"], name=op.f("fk_lti_people_platform_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_lti_people_user_id")),
        sa.PrimaryKeyConstraint("platform_id", "subject", name=op.f("pk_lti_people")),
        sa.UniqueConstraint(
            "user_id", "platform_id", name=op.f("uq_lti_people_user_id_platform_id")
        ),
    )
    op.create_table(
        "summary_subscriptions",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_summary_subscriptions_course_id")
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("fk_summary_subscriptions_user_id")
        ),
        sa.PrimaryKeyConstraint("course_id", "user_id", name=op.f("pk_summary_subscriptions")),
    )
    op.create_table(
        "allotments",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("student_id", sa.Integer(), nullable=False),
        sa.Column("marker_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_allotments_assignment_id")
        ),
        sa.ForeignKeyConstraint(["marker_id"], ["users.id"], name=op.f("fk_allotments_marker_id")),
        sa.ForeignKeyConstraint(
            ["student_id"], ["users.id"], name=op.f("fk_allotments_student_id")
        ),
        sa.PrimaryKeyConstraint("assignment_id", "student_id", name=op.f("pk_allotments")),
    )
    op.create_table(
        "assignment_names",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(length=100), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_assignment_names_assignment_id")
        ),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_assignment_names_course_id")
        ),
        sa.PrimaryKeyConstraint("course_id", "name", name=op.f("pk_assignment_names")),
        sa.UniqueConstraint("assignment_id", name=op.f("uq_assignment_names_assignment_id")),
    )
    op.create_table(
        "audit_pieces",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("phase", sa.String(), nullable=False),
        sa.Column("order", sa.JSON(), nullable=False),
        sa.Column("done", sa.Boolean(), nullable=False),
        sa.Column("outcome", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_audit_pieces_assignment_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit_pieces")),
    )
    with op.batch_alter_table("audit_pieces", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_audit_pieces_assignment_id_phase_done"),
            ["assignment_id", "phase", "done"],
            unique=False,
        )

    op.create_table(
        "code_drafts",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("texts", sa.JSON(), nullable=False),
        sa.Column("stored", sa.JSON(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("writer", sa.String(length=40), nullable=False),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_code_drafts_assignment_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_code_drafts_user_id")),
        sa.PrimaryKeyConstraint("assignment_id", "user_id", name=op.f("pk_code_drafts")),
    )
    op.create_table(
        "collected_drafts",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("ended_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("files_digest", sa.String(length=64), nullable=True),
        sa.Column("obstacle", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_collected_drafts_assignment_id")
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("fk_collected_drafts_user_id")
        ),
        sa.PrimaryKeyConstraint("assignment_id", "user_id", name=op.f("pk_collected_drafts")),
    )
    op.create_table(
        "deadline_overrides",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("section_id", sa.Integer(), nullable=True),
        sa.Column("user_id", sa.Integer(), nullable=True),
        sa.Column("opens_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("closes_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=True),
        sa.Column("extends", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_deadline_overrides_assignment_id")
        ),
        sa.ForeignKeyConstraint(
            ["section_id"],
            ["sections.id"],
            name=op.f("fk_deadline_overrides_section_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("fk_deadline_overrides_user_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_deadline_overrides")),
        sa.UniqueConstraint(
            "assignment_id",
            "section_id",
            name=op.f("uq_deadline_overrides_assignment_id_section_id"),
        ),
        sa.UniqueConstraint(
            "assignment_id", "user_id", name=op.f("uq_deadline_overrides_assignment_id_user_id")
        ),
    )
    op.create_table(
        "exam_starts",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("address", sa.String(length=64), nullable=False),
        sa.Column("added_minutes", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_exam_starts_assignment_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_exam_starts_user_id")),
        sa.PrimaryKeyConstraint("assignment_id", "user_id", name=op.f("pk_exam_starts")),
    )
    op.create_table(
        "exams",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("address_ranges", sa.JSON(), nullable=False),
        sa.Column("time_limit_minutes", sa.Integer(), nullable=True),
        sa.Column("editor_only", sa.Boolean(), nullable=False),
        sa.Column("no_paste", sa.Boolean(), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_exams_assignment_id")
        ),
        sa.PrimaryKeyConstraint("assignment_id", name=op.f("pk_exams")),
    )
    op.create_table(
        "kept_drafts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("texts", sa.JSON(), nullable=False),
        sa.Column("stored", sa.JSON(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_kept_drafts_assignment_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_kept_drafts_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_kept_drafts")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("kept_drafts", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_kept_drafts_assignment_id_user_id"),
            ["assignment_id", "user_id"],
            unique=False,
        )

    op.create_table(
        "labels",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_labels_assignment_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_labels")),
        sa.UniqueConstraint("assignment_id", "text", name=op.f("uq_labels_assignment_id_text")),
    )
    op.create_table(
        "lms_imports",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("lms", sa.String(length=20), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("left_out", sa.JSON(), nullable=False),
        sa.Column("gradebook_digest", sa.String(length=64), nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_lms_imports_assignment_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lms_imports")),
    )
    with op.batch_alter_table("lms_imports", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lms_imports_assignment_id"), ["assignment_id"], unique=False
        )

    op.create_table(
        "lti_columns",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("context_id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.Column("leased_until", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_lti_columns_assignment_id")
        ),
        sa.ForeignKeyConstraint(
            ["context_id"], ["lti_contexts.id"], name=op.f("fk_lti_columns_context_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_columns")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("lti_columns", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lti_columns_assignment_id"), ["assignment_id"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_lti_columns_context_id"), ["context_id"], unique=False)

    op.create_table(
        "lti_enrolments",
        sa.Column("context_id", sa.Integer(), nullable=False),
        sa.Column("subject", sa.String(length=255), nullable=False),
        sa.Column(
            "role",
            sa.Enum("STUDENT", "TA", "INSTRUCTOR", name="role", native_enum=False, length=20),
            nullable=False,
        ),
        sa.Column("name", sa.String(length=200), nullable=False),
        sa.Column("address", sa.String(length=254), nullable=False),
        sa.Column("lookalike_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["context_id"], ["lti_contexts.id"], name=op.f("fk_lti_enrolments_context_id")
        ),
        sa.ForeignKeyConstraint(
            ["lookalike_id"], ["users.id"], name=op.f("fk_lti_enrolments_lookalike_id")
        ),
        sa.PrimaryKeyConstraint("context_id", "subject", name=op.f("pk_lti_enrolments")),
    )
    op.create_table(
        "marking_settings",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("blind", sa.Boolean(), nullable=False),
        sa.Column("rubric_file", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_marking_settings_assignment_id")
        ),
        sa.PrimaryKeyConstraint("assignment_id", name=op.f("pk_marking_settings")),
    )
    op.create_table(
        "model_runs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("input", sa.Text(), nullable=False),
        sa.Column("arguments", sa.Text(), nullable=False),
        sa.Column("output", sa.Text(), nullable=False),
        sa.Column("remark", sa.Text(), nullable=False),
        sa.Column("fault", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_model_runs_assignment_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_model_runs_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_model_runs")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("model_runs", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_model_runs_created_at"), ["created_at"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_model_runs_user_id_assignment_id"),
            ["user_id", "assignment_id"],
            unique=False,
        )

    op.create_table(
        "practice_runs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("zipped_files", sa.LargeBinary(), nullable=True),
        sa.Column("result_json", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_practice_runs_assignment_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_practice_runs_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_practice_runs")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("practice_runs", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_practice_runs_created_at"), ["created_at"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_practice_runs_user_id_assignment_id"),
            ["user_id", "assignment_id"],
            unique=False,
        )

    op.create_table(
        "releases",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("released_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("mailed_about", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_releases_assignment_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_releases_user_id")),
        sa.PrimaryKeyConstraint("assignment_id", "user_id", name=op.f("pk_releases")),
    )
    op.create_table(
        "request_windows",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("closes_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("days_after_release", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_request_windows_assignment_id")
        ),
        sa.PrimaryKeyConstraint("assignment_id", name=op.f("pk_request_windows")),
    )
    op.create_table(
        "rubric_categories",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("cap", sa.Double(), nullable=True),
        sa.Column("title_in_file", sa.Text(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_rubric_categories_assignment_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rubric_categories")),
    )
    with op.batch_alter_table("rubric_categories", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_rubric_categories_assignment_id"), ["assignment_id"], unique=False
        )

    op.create_table(
        "rulings",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column(
            "kind",
            sa.Enum(
                "ADJUSTMENT", "OVERRIDE", "EXCUSE", name="rulingkind", native_enum=False, length=20
            ),
            nullable=False,
        ),
        sa.Column("points", sa.Double(), nullable=False),
        sa.Column("is_bonus", sa.Boolean(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_rulings_assignment_id")
        ),
        sa.ForeignKeyConstraint(["author_id"], ["users.id"], name=op.f("fk_rulings_author_id")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_rulings_user_id")),
        sa.PrimaryKeyConstraint("assignment_id", "user_id", "kind", name=op.f("pk_rulings")),
    )
    op.create_table(
        "sent_summaries",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("sent_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_sent_summaries_assignment_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_sent_summaries_user_id")),
        sa.PrimaryKeyConstraint("assignment_id", "user_id", name=op.f("pk_sent_summaries")),
    )
    op.create_table(
        "similarity_runs",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("earlier_ids", sa.JSON(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("compared_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("submissions", sa.Integer(), nullable=False),
        sa.Column("earlier_submissions", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_similarity_runs_assignment_id")
        ),
        sa.PrimaryKeyConstraint("assignment_id", name=op.f("pk_similarity_runs")),
    )
    op.create_table(
        "team_invitations",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("invited_id", sa.Integer(), nullable=False),
        sa.Column("sender_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_team_invitations_assignment_id")
        ),
        sa.ForeignKeyConstraint(
            ["invited_id"], ["users.id"], name=op.f("fk_team_invitations_invited_id")
        ),
        sa.ForeignKeyConstraint(
            ["sender_id"], ["users.id"], name=op.f("fk_team_invitations_sender_id")
        ),
        sa.PrimaryKeyConstraint(
            "assignment_id", "invited_id", "sender_id", name=op.f("pk_team_invitations")
        ),
    )
    with op.batch_alter_table("team_invitations", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_team_invitations_invited_id"), ["invited_id"], unique=False
        )

    op.create_table(
        "team_rules",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column(
            "formed_by",
            sa.Enum("STAFF", "STUDENTS", name="forming", native_enum=False, length=20),
            nullable=False,
        ),
        sa.Column("max_size", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_team_rules_assignment_id")
        ),
        sa.PrimaryKeyConstraint("assignment_id", name=op.f("pk_team_rules")),
    )
    op.create_table(
        "class_audits",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column("amended_version_id", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("phase", sa.String(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["amended_version_id"],
            ["assignment_versions.id"],
            name=op.f("fk_class_audits_amended_version_id"),
        ),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_class_audits_assignment_id")
        ),
        sa.ForeignKeyConstraint(
            ["version_id"], ["assignment_versions.id"], name=op.f("fk_class_audits_version_id")
        ),
        sa.PrimaryKeyConstraint("assignment_id", name=op.f("pk_class_audits")),
    )
    op.create_table(
        "lti_scores",
        sa.Column("column_id", sa.Integer(), nullable=False),
        sa.Column("subject", sa.String(length=255), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("points", sa.Double(), nullable=True),
        sa.Column("max_points", sa.Double(), nullable=True),
        sa.Column("next_try_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("tried_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("error", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["column_id"], ["lti_columns.id"], name=op.f("fk_lti_scores_column_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_lti_scores_user_id")),
        sa.PrimaryKeyConstraint("column_id", "subject", name=op.f("pk_lti_scores")),
    )
    with op.batch_alter_table("lti_scores", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lti_scores_next_try_at"), ["next_try_at"], unique=False
        )

    op.create_table(
        "regrades",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column(
            "state",
            sa.Enum(
                "PREVIEW",
                "APPLIED",
                "DISCARDED",
                "UNDONE",
                name="state",
                native_enum=False,
                length=20,
            ),
            nullable=False,
        ),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("starter_id", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("submission_count", sa.Integer(), nullable=False),
        sa.Column("compared_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("comparison_failure", sa.Text(), nullable=True),
        sa.Column("tests", sa.JSON(), nullable=False),
        sa.Column("decider_id", sa.Integer(), nullable=True),
        sa.Column("decided_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("never_lowers", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_regrades_assignment_id")
        ),
        sa.ForeignKeyConstraint(["decider_id"], ["users.id"], name=op.f("fk_regrades_decider_id")),
        sa.ForeignKeyConstraint(["starter_id"], ["users.id"], name=op.f("fk_regrades_starter_id")),
        sa.ForeignKeyConstraint(
            ["version_id"], ["assignment_versions.id"], name=op.f("fk_regrades_version_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_regrades")),
    )
    with op.batch_alter_table("regrades", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_regrades_assignment_id"), ["assignment_id"], unique=False
        )

    op.create_table(
        "rubric_items",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("category_id", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("points", sa.Double(), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("title_in_file", sa.Text(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["category_id"], ["rubric_categories.id"], name=op.f("fk_rubric_items_category_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rubric_items")),
    )
    with op.batch_alter_table("rubric_items", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_rubric_items_category_id"), ["category_id"], unique=False
        )

    op.create_table(
        "version_checks",
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column("requested", sa.Boolean(), nullable=False),
        sa.Column("progress_json", sa.Text(), nullable=True),
        sa.Column("soundness_json", sa.Text(), nullable=True),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["version_id"], ["assignment_versions.id"], name=op.f("fk_version_checks_version_id")
        ),
        sa.PrimaryKeyConstraint("version_id", name=op.f("pk_version_checks")),
    )
    op.create_table(
        "audit_findings",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("candidate", sa.JSON(), nullable=False),
        sa.Column("caught_ids", sa.JSON(), nullable=False),
        sa.Column("added", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_audit_findings_assignment_id")
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name=op.f("fk_audit_findings_submission_id")
        ),
        sa.PrimaryKeyConstraint("assignment_id", "number", name=op.f("pk_audit_findings")),
    )
    op.create_table(
        "audit_subjects",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("subject_json", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_audit_subjects_assignment_id")
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name=op.f("fk_audit_subjects_submission_id")
        ),
        sa.PrimaryKeyConstraint("assignment_id", "submission_id", name=op.f("pk_audit_subjects")),
    )
    op.create_table(
        "compared_submissions",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("cluster", sa.Integer(), nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name=op.f("fk_compared_submissions_assignment_id"),
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["submissions.id"],
            name=op.f("fk_compared_submissions_submission_id"),
        ),
        sa.PrimaryKeyConstraint(
            "assignment_id", "submission_id", name=op.f("pk_compared_submissions")
        ),
    )
    with op.batch_alter_table("compared_submissions", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_compared_submissions_assignment_id_cluster"),
            ["assignment_id", "cluster"],
            unique=False,
        )

    op.create_table(
        "imported_works",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("import_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("lms_id", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("clues", sa.JSON(), nullable=False),
        sa.Column("late", sa.Boolean(), nullable=False),
        sa.Column("reply_paths", sa.JSON(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("upload_digest", sa.String(length=64), nullable=True),
        sa.Column("files_digest", sa.String(length=64), nullable=True),
        sa.Column("user_id", sa.Integer(), nullable=True),
        sa.Column("submission_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["import_id"], ["lms_imports.id"], name=op.f("fk_imported_works_import_id")
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name=op.f("fk_imported_works_submission_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_imported_works_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_imported_works")),
    )
    with op.batch_alter_table("imported_works", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_imported_works_import_id"), ["import_id"], unique=False
        )

    op.create_table(
        "mends",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("files_digest", sa.String(length=64), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("deduction", sa.Double(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["users.id"], name=op.f("fk_mends_author_id")),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name=op.f("fk_mends_submission_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mends")),
    )
    with op.batch_alter_table("mends", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_mends_submission_id"), ["submission_id"], unique=False)

    op.create_table(
        "presences",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_presences_assignment_id")
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name=op.f("fk_presences_submission_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_presences_user_id")),
        sa.PrimaryKeyConstraint(
            "assignment_id", "user_id", "submission_id", name=op.f("pk_presences")
        ),
    )
    op.create_table(
        "regrade_changes",
        sa.Column("regrade_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("before", sa.Double(), nullable=True),
        sa.Column("after", sa.Double(), nullable=True),
        sa.Column("max_before", sa.Double(), nullable=False),
        sa.Column("max_after", sa.Double(), nullable=False),
        sa.Column("gain", sa.Double(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=True),
        sa.Column("remark", sa.Text(), nullable=False),
        sa.Column("lowers_others", sa.Boolean(), nullable=False),
        sa.Column("now_passed", sa.Text(), nullable=False),
        sa.Column("now_failed", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["regrade_id"], ["regrades.id"], name=op.f("fk_regrade_changes_regrade_id")
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name=op.f("fk_regrade_changes_submission_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_regrade_changes_user_id")),
        sa.PrimaryKeyConstraint("regrade_id", "user_id", name=op.f("pk_regrade_changes")),
    )
    op.create_table(
        "regrade_requests",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("item_key", sa.Text(), nullable=False),
        sa.Column("item_label", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("asker_id", sa.Integer(), nullable=False),
        sa.Column("asked_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column(
            "state",
            sa.Enum("OPEN", "GRANTED", "DECLINED", name="state", native_enum=False, length=20),
            nullable=False,
        ),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("answerer_id", sa.Integer(), nullable=True),
        sa.Column("answered_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["answerer_id"], ["users.id"], name=op.f("fk_regrade_requests_answerer_id")
        ),
        sa.ForeignKeyConstraint(
            ["asker_id"], ["users.id"], name=op.f("fk_regrade_requests_asker_id")
        ),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_regrade_requests_assignment_id")
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name=op.f("fk_regrade_requests_submission_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_regrade_requests")),
        sa.UniqueConstraint(
            "submission_id", "item_key", name=op.f("uq_regrade_requests_submission_id_item_key")
        ),
    )
    with op.batch_alter_table("regrade_requests", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_regrade_requests_assignment_id_state_id"),
            ["assignment_id", "state", "id"],
            unique=False,
        )

    op.create_table(
        "renderings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("blind", sa.Boolean(), nullable=False),
        sa.Column("documents", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name=op.f("fk_renderings_submission_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_renderings")),
        sa.UniqueConstraint(
            "submission_id", "blind", name=op.f("uq_renderings_submission_id_blind")
        ),
    )
    op.create_table(
        "similar_pairs",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("a_id", sa.Integer(), nullable=False),
        sa.Column("b_id", sa.Integer(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("similarity", sa.Double(), nullable=False),
        sa.Column("passages", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["a_id"], ["submissions.id"], name=op.f("fk_similar_pairs_a_id")),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_similar_pairs_assignment_id")
        ),
        sa.ForeignKeyConstraint(["b_id"], ["submissions.id"], name=op.f("fk_similar_pairs_b_id")),
        sa.PrimaryKeyConstraint("assignment_id", "a_id", "b_id", name=op.f("pk_similar_pairs")),
    )
    with op.batch_alter_table("similar_pairs", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_similar_pairs_assignment_id_rank"),
            ["assignment_id", "rank"],
            unique=False,
        )

    op.create_table(
        "solo_submissions",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name=op.f("fk_solo_submissions_submission_id")
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("fk_solo_submissions_user_id")
        ),
        sa.PrimaryKeyConstraint("submission_id", name=op.f("pk_solo_submissions")),
    )
    op.create_table(
        "mend_results",
        sa.Column("mend_id", sa.Integer(), nullable=False),
        sa.Column("result_id", sa.Integer(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("score_visibility", sa.String(), nullable=False),
        sa.Column("body_digest", sa.String(length=64), nullable=False),
        sa.ForeignKeyConstraint(["mend_id"], ["mends.id"], name=op.f("fk_mend_results_mend_id")),
        sa.ForeignKeyConstraint(
            ["result_id"], ["results.id"], name=op.f("fk_mend_results_result_id")
        ),
        sa.PrimaryKeyConstraint("mend_id", "result_id", name=op.f("pk_mend_results")),
    )
    op.create_table(
        "regrade_items",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("regrade_id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column(
            "outcome",
            sa.Enum(
                "WAITING",
                "READY",
                "FAILED",
                "APPLIED",
                "KEPT",
                name="outcome",
                native_enum=False,
                length=20,
            ),
            nullable=False,
        ),
        sa.Column("new_result_id", sa.Integer(), nullable=True),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("old_result_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["new_result_id"], ["results.id"], name=op.f("fk_regrade_items_new_result_id")
        ),
        sa.ForeignKeyConstraint(
            ["old_result_id"], ["results.id"], name=op.f("fk_regrade_items_old_result_id")
        ),
        sa.ForeignKeyConstraint(
            ["regrade_id"], ["regrades.id"], name=op.f("fk_regrade_items_regrade_id")
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name=op.f("fk_regrade_items_submission_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_regrade_items")),
        sa.UniqueConstraint(
            "regrade_id", "submission_id", name=op.f("uq_regrade_items_regrade_id_submission_id")
        ),
    )
    with op.batch_alter_table("regrade_items", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_regrade_items_regrade_id_outcome"),
            ["regrade_id", "outcome"],
            unique=False,
        )

    op.create_table(
        "result_facts",
        sa.Column("result_id", sa.Integer(), nullable=False),
        sa.Column("share", sa.Double(), nullable=True),
        sa.Column("passed", sa.Text(), nullable=False),
        sa.Column("failed", sa.Text(), nullable=False),
        sa.Column("compile_errors", sa.Text(), nullable=False),
        sa.Column("findings", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["result_id"], ["results.id"], name=op.f("fk_result_facts_result_id")
        ),
        sa.PrimaryKeyConstraint("result_id", name=op.f("pk_result_facts")),
    )
    op.create_table(
        "sheets",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("changed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("caught_up_to", sa.DateTime(timezone=True), nullable=True),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("finisher_id", sa.Integer(), nullable=True),
        sa.Column("released_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("seen_files", sa.JSON(), nullable=False),
        sa.Column("waived_result_id", sa.Integer(), nullable=True),
        sa.Column("waived_points", sa.Double(), nullable=False),
        sa.Column("mend_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_sheets_assignment_id")
        ),
        sa.ForeignKeyConstraint(["finisher_id"], ["users.id"], name=op.f("fk_sheets_finisher_id")),
        sa.ForeignKeyConstraint(["mend_id"], ["mends.id"], name=op.f("fk_sheets_mend_id")),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name=op.f("fk_sheets_submission_id")
        ),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name=op.f("fk_sheets_team_id")),
        sa.ForeignKeyConstraint(
            ["waived_result_id"], ["results.id"], name=op.f("fk_sheets_waived_result_id")
        ),
        sa.PrimaryKeyConstraint("submission_id", name=op.f("pk_sheets")),
    )
    with op.batch_alter_table("sheets", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_sheets_assignment_id"), ["assignment_id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_sheets_assignment_id_mend_id"),
            ["assignment_id", "mend_id"],
            unique=False,
        )
        batch_op.create_index(batch_op.f("ix_sheets_team_id"), ["team_id"], unique=False)

    op.create_table(
        "marks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column(
            "kind",
            sa.Enum(
                "COMMENT",
                "SUGGESTION",
                "DEDUCTION",
                "CREDIT",
                "ITEM",
                "WAIVER",
                name="kind",
                native_enum=False,
                length=20,
            ),
            nullable=False,
        ),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("replacement", sa.Text(), nullable=False),
        sa.Column("points", sa.Double(), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=True),
        sa.Column("category_id", sa.Integer(), nullable=True),
        sa.Column("finding", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("first_line", sa.Integer(), nullable=True),
        sa.Column("last_line", sa.Integer(), nullable=True),
        sa.Column("page", sa.Integer(), nullable=True),
        sa.Column("x_percent", sa.Double(), nullable=True),
        sa.Column("y_percent", sa.Double(), nullable=True),
        sa.Column("origin_id", sa.Integer(), nullable=True),
        sa.Column("carried_from", sa.Integer(), nullable=True),
        sa.Column("set_aside", sa.Boolean(), nullable=False),
        sa.Column("old_code", sa.Text(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=False),
        sa.Column("changed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_marks_assignment_id")
        ),
        sa.ForeignKeyConstraint(["author_id"], ["users.id"], name=op.f("fk_marks_author_id")),
        sa.ForeignKeyConstraint(
            ["category_id"], ["rubric_categories.id"], name=op.f("fk_marks_category_id")
        ),
        sa.ForeignKeyConstraint(["item_id"], ["rubric_items.id"], name=op.f("fk_marks_item_id")),
        sa.ForeignKeyConstraint(["origin_id"], ["marks.id"], name=op.f("fk_marks_origin_id")),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["sheets.submission_id"], name=op.f("fk_marks_submission_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_marks")),
    )
    with op.batch_alter_table("marks", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_marks_assignment_id_kind"), ["assignment_id", "kind"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_marks_category_id"), ["category_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_marks_item_id"), ["item_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_marks_submission_id"), ["submission_id"], unique=False)

    with op.batch_alter_table("api_tokens", schema=None) as batch_op:
        batch_op.add_column(sa.Column("course_limit", sa.JSON(none_as_null=True), nullable=True))

    with op.batch_alter_table("assignments", schema=None) as batch_op:
        batch_op.add_column(sa.Column("opens_at", sa.DateTime(timezone=True), nullable=True))
        batch_op.add_column(sa.Column("closes_at", sa.DateTime(timezone=True), nullable=True))
        batch_op.add_column(sa.Column("policy_json", sa.Text(), nullable=True))

    with op.batch_alter_table("courses", schema=None) as batch_op:
        batch_op.add_column(
            sa.Column("late_days", sa.Integer(), server_default="0", nullable=False)
        )

    with op.batch_alter_table("links", schema=None) as batch_op:
        batch_op.add_column(sa.Column("course_id", sa.Integer(), nullable=True))
        batch_op.create_foreign_key(
            batch_op.f("fk_links_course_id"), "courses", ["course_id"], ["id"]
        )

    with op.batch_alter_table("members", schema=None) as batch_op:
        batch_op.add_column(
            sa.Column("is_held", sa.Boolean(), server_default=sa.false(), nullable=False)
        )
        batch_op.add_column(sa.Column("held_address", sa.String(length=254), nullable=True))

    with op.batch_alter_table("roster_accounts", schema=None) as batch_op:
        batch_op.add_column(sa.Column("maker_id", sa.Integer(), nullable=True))
        batch_op.add_column(
            sa.Column("is_proven", sa.Boolean(), server_default=sa.false(), nullable=False)
        )
        batch_op.create_foreign_key(
            batch_op.f("fk_roster_accounts_maker_id"), "users", ["maker_id"], ["id"]
        )

    with op.batch_alter_table("sign_ins", schema=None) as batch_op:
        batch_op.add_column(sa.Column("course_limit", sa.JSON(none_as_null=True), nullable=True))

    with op.batch_alter_table("submissions", schema=None) as batch_op:
        batch_op.add_column(
            sa.Column("no_credit", sa.Boolean(), server_default="0", nullable=False)
        )
        batch_op.add_column(sa.Column("entered_by_id", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("chosen_at", sa.DateTime(timezone=True), nullable=True))
        batch_op.create_index(
            batch_op.f("ix_submissions_assignment_id_submitted_at_team_id"),
            ["assignment_id", "submitted_at", "team_id"],
            unique=False,
        )
        batch_op.create_index(
            "ix_submissions_stamp",
            [
                "team_id",
                "submitted_at",
                "number",
                "current_result_id",
                "chosen_at",
                "no_credit",
                "entered_by_id",
                "id",
            ],
            unique=False,
        )
        batch_op.create_foreign_key(
            batch_op.f("fk_submissions_entered_by_id"), "users", ["entered_by_id"], ["id"]
        )

    with op.batch_alter_table("users", schema=None) as batch_op:
        batch_op.add_column(
            sa.Column("is_suspended", sa.Boolean(), server_default=sa.false(), nullable=False)
        )
