"""The stated limits of an upload, and the count of what it has used."""

from ..errors import RejectedUpload

MB = 1_000_000
MAX_UPLOAD_BYTES = 50 * MB
MAX_UNPACKED_BYTES = 100 * MB
MAX_FILES = 2_000
"""Files that are kept."""
MAX_ENTRIES = 30_000
"""Everything that archives list, with folders and ignored files."""
MAX_FOLDER_DEPTH = 30
MAX_ARCHIVE_DEPTH = 3

SEND_LESS = "Leave out large data, videos and libraries, and upload only your own work."


class Allowance:
    """What one upload may still unpack, over all of its archives."""

    def __init__(self) -> None:
        self.bytes_left = MAX_UNPACKED_BYTES
        self.files_left = MAX_FILES
        self.entries_left = MAX_ENTRIES
        self.inflated_bytes_left = MAX_UNPACKED_BYTES

    def expect_entries(self, count: int) -> None:
        if count > self.entries_left:
            raise RejectedUpload(
                f"Your upload lists more than {MAX_ENTRIES:,} files and folders. {SEND_LESS}"
            )

    def take_entries(self, count: int) -> None:
        self.expect_entries(count)
        self.entries_left -= count

    def take_file(self, size: int, name: str) -> None:
        _check_room(size, self.bytes_left, name)
        if not self.files_left:
            raise RejectedUpload(f"Your upload has more than {MAX_FILES:,} files. {SEND_LESS}")
        self.bytes_left -= size
        self.files_left -= 1

    def give_back(self, size: int) -> None:
        """An archive that is opened counts by what it holds."""
        self.bytes_left += size
        self.files_left += 1

    def take_inflated(self, size: int, name: str) -> None:
        """A compressed stream is unpacked whole, with the files in it that are not kept."""
        room, self.inflated_bytes_left = (
            self.inflated_bytes_left,
            max(0, self.inflated_bytes_left - size),
        )
        _check_room(size, room, name)


def _check_room(size: int, room: int, name: str) -> None:
    if size > room:
        raise RejectedUpload(
            f"Unpacked, your upload passes the limit of {MAX_UNPACKED_BYTES // MB} MB "
            f"at {name}. {SEND_LESS}"
        )


def check_upload_size(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise RejectedUpload(
            f"Your upload is larger than the limit of {MAX_UPLOAD_BYTES // MB} MB. {SEND_LESS}"
        )
