"""Faults that are not the student's, and so are never a score."""


class GraderError(Exception):
    """A fault of the grader, a plugin or the assignment. The message is for staff."""


class ToolFailure(GraderError):
    """A tool broke down, perhaps because of the submission.

    If it happens twice, and not on the model solution, the step fails and the student reads the
    message, so it holds nothing secret. `details` is for staff alone.
    """

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message)
        self.details = details
