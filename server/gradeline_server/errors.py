"""Faults of the installation. Each one's text is ready to show to its reader."""


class SetupError(Exception):
    """A command can't do its work. The text tells the administrator what to change."""


class StorageError(Exception):
    """The database refused a request, through no fault of whoever made it."""


class StorageFull(StorageError):
    def __init__(self) -> None:
        super().__init__(
            "The server's disk is full, so this was not saved. "
            "Tell your instructor or the server's administrator, and try again later."
        )


class StorageUnavailable(StorageError):
    def __init__(self) -> None:
        super().__init__(
            "The server can't reach its database just now, so this may not have been saved. "
            "Try again in a minute."
        )
