import io

from gradeline_pipeline import read_assignment
from gradeline_server.imports.reading import keep

from tests.pipeline.support import zipped
from tests.web.access import INSTRUCTORS
from tests.web.support import FOLDER

ALLOWED = {
    f"imports.{name}": INSTRUCTORS
    for name in ("upload", "show", "confirm", "gradebook", "feedback")
}


def arguments(world):
    names = ("student_1_1_Meter.java", "other_2_2_Meter.java", "bad_3_3_Notes.txt", "stray")
    download = io.BytesIO(zipped(dict.fromkeys(names, "class Meter {}")))
    gradebook = ("grades.csv", b"Student,ID,SIS Login ID,Lab (1)\nThe student,1,student,\n")
    folder = read_assignment(FOLDER)
    return {"lms_import": keep(world.database, world.assignment.id, folder, download, gradebook)}
