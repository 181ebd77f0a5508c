"""What the columns of a roster are called, and what their cells mean."""

import re

from .tables import heading_key

_HEADINGS = {
    "username": "sisloginid username loginid login netid userlogin loginname campususername"
    " uniqname andrewid computingid anmeldename benutzername nomdutilisateur nombredeusuario",
    "email": "emailaddress email studentemail studentemailaddress campusemail universityemail"
    " schoolemail institutionalemail preferredemail primaryemail emailid mail emailadresse"
    " adressedecourriel courriel direcciondecorreo correoelectronico correo",
    "student_id": "sisuserid studentid studentidnumber studentnumber studentno idnumber"
    " orgdefinedid sid emplid bannerid universityid campusid matriculationnumber matrikelnummer"
    " idnummer numerodidentification numerodeid uin uid userid id",
    "first_name": "firstname givenname givennames forename studentfirstname first vorname prenom",
    "last_name": "lastname surname familyname studentlastname last nachname nomdefamille nom"
    " apellidos apellido",
    "name": "fullname studentname name student displayname sortablename vollstandigername"
    " nomcomplet nombrecompleto nombre",
    "sections": "section sections sectionname sectionnumber classsection coursesection labsection"
    " sec childcourseid groups group gruppen gruppe groupes grupos",
    "role": "role roles courserole rolle rollen",
    "status": "registrationstatus enrollmentstatus enrolmentstatus regstatus status availability",
}
HEADINGS = {field: keys.split() for field, keys in _HEADINGS.items()}
"""For each field, its heading keys. The first that a table has is used."""
KNOWN = {key for keys in HEADINGS.values() for key in keys}

STAFF_ROLE = re.compile(
    r"teach|instruct|assistant|^ta(enrollment)?$|tutor|grader|observer|designer|manager|builder"
    r"|faculty|professor|lecturer|trainer|enseignant|profesor",
    re.IGNORECASE,
)
NOT_ENROLLED = re.compile(
    r"drop|withdr|wait|cancel|delet|inactive|suspend|not (enrol|regist|current)|unavailable|^no$",
    re.IGNORECASE,
)
_NAME_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)


def columns_of(headings: list[str]) -> dict[str, int]:
    keys = [heading_key(each) for each in headings]
    if "sisloginid" in keys:  # Canvas's ID is its own, and no student knows it.
        keys = ["" if key == "id" else key for key in keys]
    columns = {}
    for field, names in HEADINGS.items():
        if found := [name for name in names if name in keys]:
            columns[field] = keys.index(found[0])
    if "name" in columns:
        if "first_name" in columns and "last_name" not in columns and "vorname" in keys:
            columns["last_name"] = columns.pop("name")
        elif "last_name" in columns and "first_name" not in columns and "nombre" in keys:
            columns["first_name"] = columns.pop("name")
    return columns


def full_name(cells: dict[str, str]) -> str:
    """With the given name first: `Doe, Jane` is Jane Doe."""
    first, last, whole = (cells.get(each, "") for each in ("first_name", "last_name", "name"))
    if (first and last) or not whole:
        return f"{first} {last}".strip()
    family, _, given = (each.strip() for each in whole.rpartition(","))
    return f"{given} {family}".strip() if not _NAME_SUFFIX.fullmatch(given) else whole


def sections_in(cell: str, heading: str) -> list[str]:
    """Moodle lists groups as `A, B`, and Canvas sections as `A, B, and C`."""
    if heading_key(heading).startswith("gr"):
        return [] if cell == "No groups" else [it.strip() for it in cell.split(",") if it.strip()]
    if " and " not in cell:
        return [cell] if cell else []
    names, *rest = [[it] for it in re.split(r"(,? and |, )", cell)]
    for [joint], [piece] in zip(rest[::2], rest[1::2], strict=True):
        # The "and" of "Data and Algorithms 01" is part of one name.
        if re.search(r"\d", names[-1]) or piece.split()[:1] == names[-1].split()[:1]:
            names.append(piece)
        else:
            names[-1] += joint + piece
    return [each for each in names if each]
