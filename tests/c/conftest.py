import pytest
import tomlkit
from gradeline_pipeline import Grader, read_assignment, read_upload

from tests.c.support import Graded, encoded


@pytest.fixture(scope="session")
def grade():
    """Grades an upload by some steps, each a name or a table, with the assignment's other files."""
    with Grader() as grader:

        def graded(steps, upload, files=None, status="graded"):
            tables = [{"use": step} if isinstance(step, str) else step for step in steps]
            settings = {"title": "Test", "steps": [{"points": 1, **table} for table in tables]}
            assignment = read_assignment(
                encoded({**(files or {}), "assignment.toml": tomlkit.dumps(settings)})
            )
            own = read_upload(list(encoded(upload).items()), assignment)
            result = grader.grade(assignment, own, replenish=False)
            assert result.status == status, result.message
            return Graded(result)

        yield graded
