import pytest
from gradeline_pipeline import Grader


@pytest.fixture(scope="module")
def grader():
    with Grader() as shared:
        yield shared
