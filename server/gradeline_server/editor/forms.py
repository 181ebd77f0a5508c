"""The editor's plain forms. Those of the chain are made in the browser, from the options."""

from wtforms import BooleanField, MultipleFileField
from wtforms.validators import DataRequired, Length

from ..web.forms import Form, Line

_PATH = {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}


class NewFileForm(Form):
    new_path = Line(
        "Name, with its folder", description="Such as reference/small.in", render_kw=_PATH
    )


class RenameForm(Form):
    renamed = Line("New name, with its folder", render_kw=_PATH)


class UploadForm(Form):
    files = MultipleFileField("Files", render_kw={"required": True})
    folder = Line(
        "Into the folder",
        description="A file of the same name is replaced.",
        render_kw=_PATH | {"list": "folders"},
    )
    unpack = BooleanField("Unpack archives")


class SavedChainForm(Form):
    name = Line("Name of the chain", [DataRequired("Give it a name."), Length(max=100)])
