"""Pictures as PNG files."""

import io

from PIL import Image
from PIL.PngImagePlugin import PngInfo


def png_bytes(image: Image.Image) -> bytes:
    made_by = PngInfo()
    made_by.add_text("Software", "Terravane")
    file = io.BytesIO()
    # Harder packing takes several times as long for a fifth less.
    image.save(file, "PNG", compress_level=1, pnginfo=made_by)
    return file.getvalue()
