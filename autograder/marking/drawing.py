"""Draws one page of a PDF. This runs behind the wall, so it imports nothing of ours."""

import io

_WIDTH, _HEIGHT = 1400, 8000  # pixels, at most
_MOST_TEXT = 20_000


def page(data: bytes, number: int) -> tuple[int, bytes, str] | str:
    """How many pages there are, this one as a PNG, and its text. Else why not, as the end of a sentence."""
    import pypdfium2  # type: ignore[import-untyped]

    try:
        document = pypdfium2.PdfDocument(data)  # its forms are never started, and only they could hold a script
        own = document[number - 1]
    except pypdfium2.PdfiumError as error:
        return "it needs a password" if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD else "it is damaged"
    width, height = own.get_size()
    picture, png = own.render(scale=min(_WIDTH / width, _HEIGHT / height)).to_pil(), io.BytesIO()
    picture.save(png, "PNG", compress_level=1)
    return len(document), png.getvalue(), own.get_textpage().get_text_bounded()[:_MOST_TEXT]
