from tests.web.access import EVERYONE, MEMBERS

ALLOWED = {
    "demo.tour": MEMBERS,
    "demo.enter": EVERYONE,
    "demo.upload_sample": MEMBERS,
    "demo.download_sample": MEMBERS,
}
