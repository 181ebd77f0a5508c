"""What the readers raise for input that can't be used."""


class RejectedUpload(Exception):
    """An upload that can't be graded. The message is for the student."""


class InvalidAssignment(Exception):
    """An assignment that can't be used. The message is for its author, one problem a line."""


class InvalidPlugin(Exception):
    """A plugin that can't be used. The message is for its author."""
