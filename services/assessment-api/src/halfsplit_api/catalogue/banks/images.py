"""Pictures, checked to be raster images and made fit for a phone."""

import base64
import hashlib
import io
import threading
import warnings
from contextlib import closing, nullcontext
from dataclasses import dataclass

from PIL import Image, ImageOps

from halfsplit_engine.contract.errors import Refused

MAX_PICTURE_BYTES = 15 * 2**20
MAX_PICTURE_PIXELS = 64_000_000
LONGEST_SIDE = 2000

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_LARGE_PIXELS = 4_000_000
_ONE_LARGE = threading.Lock()  # the largest takes half a gigabyte to scale down


@dataclass(frozen=True)
class Raster:
    id: str
    media_type: str
    data: bytes
    source_pixels: int = 0  # decoded to make it

    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"


class Unusable(Refused):
    def __init__(self) -> None:
        super().__init__(
            "picture_unusable",
            f"A picture must be a PNG, JPEG, GIF or WebP of at most {MAX_PICTURE_BYTES // 2**20} "
            f"MB and {MAX_PICTURE_PIXELS // 10**6} megapixels.",
        )


def read_raster(data: bytes) -> Raster:
    """Decodes it whole. Photographs are scaled down and lose their metadata, such as the place."""
    if len(data) > MAX_PICTURE_BYTES:
        raise Unusable
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if (pixels := image.width * image.height) > MAX_PICTURE_PIXELS:
            raise ValueError("too many pixels")
        kind = "JPEG" if image.format == "MPO" else str(image.format)
        with _ONE_LARGE if pixels > _LARGE_PIXELS else nullcontext(), closing(image):
            image.load()
            if max(image.size) > LONGEST_SIDE or image.info.keys() & {"exif", "xmp", "photoshop"}:
                data = _redrawn(image, kind)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise Unusable from error
    return Raster(hashlib.sha256(data).hexdigest(), f"image/{kind.lower()}", data, pixels)


def _redrawn(image: Image.Image, kind: str) -> bytes:
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    upright = ImageOps.exif_transpose(image).convert("RGB" if kind == "JPEG" else "RGBA")
    upright.info = {}
    out = io.BytesIO()
    upright.save(out, kind, quality=88)
    return out.getvalue()
