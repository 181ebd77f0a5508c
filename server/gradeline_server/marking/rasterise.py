"""A program that draws one PDF or image as PNG pages: JSON in, JSON out.

The file is a stranger's and the decoders are in C. So before they see it, this process limits its
time and memory, and gives up opening files and sockets.
"""

import base64
import ctypes
import io
import json
import resource
import sys
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from PIL import Image, ImageDraw, ImageOps

from .masks import Mask, Person

CPU_SECONDS = 20
MEMORY_BYTES = 1_500_000_000
WIDTH_PIXELS = 1400
MAX_HEIGHT_PIXELS = 4000
MAX_TEXT_CHARACTERS = 10_000
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")

Page = tuple[Image.Image, str]


def main() -> None:
    request = json.load(sys.stdin)
    content = base64.b64decode(request["content"])
    mask = Mask(tuple(Person(*each) for each in request["hidden"])) if request["hidden"] else None
    Image.init()
    for limit, value in (
        (resource.RLIMIT_CPU, CPU_SECONDS),
        (resource.RLIMIT_AS, MEMORY_BYTES),
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_FSIZE, 0),
        (resource.RLIMIT_NPROC, 0),
        (resource.RLIMIT_NOFILE, 0),
    ):
        resource.setrlimit(limit, (value, value))
    if b"%PDF-" in content[:1024]:
        document = pdfium.PdfDocument(content)
        total, pages = len(document), _pdf_pages(document, mask)
    else:
        total, pages = 1, iter([(_picture(content), "")])
    # A line for each page, so that those before a page that can't be drawn are kept.
    for _, (image, text) in zip(range(request["max_pages"]), pages, strict=False):
        png = io.BytesIO()
        image.save(png, "PNG", compress_level=3)
        page = {"png": base64.b64encode(png.getvalue()).decode(), "text": text, "total": total}
        print(json.dumps(page | {"width": image.width, "height": image.height}), flush=True)


def _pdf_pages(document: Any, mask: Mask | None) -> Iterator[Page]:
    for page in document:
        width, height = page.get_size()
        scale = min(WIDTH_PIXELS / width, MAX_HEIGHT_PIXELS / height)
        image = page.render(scale=scale).to_pil().convert("RGB")
        letters = page.get_textpage()
        # One character for each index, which the text of a range doesn't promise.
        codes = (pdfium.raw.FPDFText_GetUnicode(letters, at) for at in range(letters.count_chars()))
        text = "".join(chr(code) if 0 < code <= sys.maxunicode else " " for code in codes)
        for start, end in mask.spans(text, prose=True) if mask else ():
            for index in range(letters.count_rects(start, end - start)):
                _black_out(image, page, letters.get_rect(index))
        yield image, (mask.text(text, prose=True) if mask else text)[:MAX_TEXT_CHARACTERS]


def _black_out(image: Image.Image, page: Any, box: tuple[float, float, float, float]) -> None:
    xs, ys = [], []
    for corner in (box[:2], box[2:]):
        x, y = ctypes.c_int(), ctypes.c_int()
        pdfium.raw.FPDF_PageToDevice(page, 0, 0, image.width, image.height, 0, *corner, x, y)
        xs.append(x.value)
        ys.append(y.value)
    ImageDraw.Draw(image).rectangle((min(xs) - 3, min(ys) - 3, max(xs) + 3, max(ys) + 3), "black")


def _picture(content: bytes) -> Image.Image:
    """Only its pixels: a photo's metadata may say who took it, and where."""
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(content), formats=FORMATS))
    image = image.convert("RGBA")
    image.thumbnail((WIDTH_PIXELS, MAX_HEIGHT_PIXELS))
    white = Image.new("RGB", image.size, "white")
    white.paste(image, mask=image)
    return white


if __name__ == "__main__":
    main()
