"""Uses a draft's pages as their forms and scripts do."""

import io
import json
import re
import zipfile

from tests.web.support import files, text_of


def unzipped(response):
    with zipfile.ZipFile(io.BytesIO(response.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def hidden(page, name):
    return re.search(f'name="{name}" value="(.*?)"', page.text)[1]


class Editor:
    def __init__(self, world, start=None, person="instructor"):
        """With no start, it edits the world's assignment."""
        self.browser = world.browser(person)
        url = f"{world.course_url}/drafts" if start else f"{world.assignment_url}/draft"
        self.url = self.browser.submit(url, {"start": start or ""}, follow=False).location

    def post(self, action, data=None, **options):
        return self.browser.submit(f"{self.url}/{action}", data, **options)

    def files(self):
        return unzipped(self.browser.get(f"{self.url}/download"))

    def seen(self, path):
        page = self.browser.get(f"{self.url}/files", query_string={"path": path})
        return re.search('data-seen="(.*?)"', page.text)[1]

    def write(self, path, text, seen=None):
        form = {"seen": seen or self.seen(path), **files(("content", text.encode()))}
        return self.post("files/text", form, query_string={"path": path}).json

    def upload(self, *named, **form):
        return self.post("files/upload", files(*named) | form)

    def data(self):
        page = self.browser.get(self.url).text
        return json.loads(re.search('id="chain-data">(.*?)</script>', page)[1])

    def set_chain(self, keys, *steps):
        """Gives the problems, by path."""
        new = [{"origin": None, "table": step} for step in steps]
        sent = json.dumps({"source": self.data()["source"], "keys": keys, "steps": new}).encode()
        reply = self.post("chain", {"seen": self.seen("assignment.toml"), **files(("c", sent))})
        return {tuple(each["path"]): each["message"] for each in reply.json["problems"]}

    def review(self):
        return self.browser.get(f"{self.url}/review")

    def save(self, page=None):
        return text_of(self.post("review", {"revision": hidden(page or self.review(), "revision")}))

    def merge(self, **sides):
        page = self.review()
        form = {name: hidden(page, name) for name in ("revision", "version")}
        return text_of(self.post("merge", form | {f"side:{p}": side for p, side in sides.items()}))
