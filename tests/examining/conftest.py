import pytest
from gradeline_pipeline import Grader
from gradeline_pipeline.rehearsals.rehearser import Rehearser


@pytest.fixture(scope="package")
def rehearser():
    with Grader() as grader:
        yield Rehearser(grader)
