"""PDFs are drawn by a process of their own, within limits."""

import base64
import io

import numpy
import pytest
from markers import pdf
from PIL import Image

from autograder.marking import pdf as pdfs
from autograder.sandbox.limits import Limits
from autograder.sandbox.wall import Wall


@pytest.fixture(params=["behind the wall", "without one"])
def pictures(request):
    drawer = pdfs.Pictures(())
    if request.param == "without one":
        drawer._wall = Wall(confined=False)
    yield drawer
    drawer.close()


def pixels_of(page):
    return numpy.asarray(Image.open(io.BytesIO(base64.b64decode(page.png))))


def test_a_page_is_a_picture_and_its_text(pictures):
    red = pdf("Choosing k", pages=3, drawn="1 0 0 rg 0 0 306 396 re f")
    page = pictures.page(red, 3)
    pixels = pixels_of(page)
    assert (page.pages, page.text, page.error) == (3, "Choosing k", "")
    assert (list(pixels[-9, 9]), list(pixels[-9, -9])) == ([255, 0, 0], [255, 255, 255])
    assert pixels[: len(pixels) // 4].min() < 50  # the words, in a font that the file does not hold

    poster = pictures.page(red.replace(b"612 792", b"14400 9999999"), 1)
    assert max(pixels_of(poster).shape) <= 8001
    assert "damaged" in pictures.page(red[:40], 1).error and pictures.page(red, 4).error
    assert "first 100" in pictures.page(red, 101).error


def test_a_page_that_is_too_much_work_stops_no_other(pictures, monkeypatch):
    heavy = pdf("Heavy", drawn="0 0 m 612 792 l 0 792 l 612 0 l f " * 50_000)
    with monkeypatch.context() as patch:
        patch.setattr(pdfs, "_LIMITS", Limits(time=0.2, memory=1024))
        assert "too much work" in pictures.page(heavy, 1).error
    assert pictures.page(pdf("Light"), 1).text == "Light"
