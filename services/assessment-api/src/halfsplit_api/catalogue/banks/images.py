"""Pictures, checked to be raster images and made fit for a phone."""

import base64
import hashlib
import io
import warnings
from dataclasses import dataclass

from PIL import Image, ImageOps

from halfsplit_engine.contract.errors import Refused

MAX_PICTURE_BYTES = 15 * 2**20
MAX_PICTURE_PIXELS = 64_000_000
LONGEST_SIDE = 2000

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


@dataclass(frozen=True)
class Raster:
    id: str
    media_type: str
    data: bytes
    source_pixels: int = 0  # decoded to make it

    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"


def read_raster(data: bytes) -> Raster:
    """Decodes it whole. Photographs are scaled down and lose their metadata, such as the place."""
    unusable = Refused(
        "picture_unusable",
        f"A picture must be a PNG, JPEG, GIF or WebP of at most {MAX_PICTURE_BYTES // 2**20} MB "
        f"and {MAX_PICTURE_PIXELS // 10**6} megapixels.",
    )
    if len(data) > MAX_PICTURE_BYTES:
        raise unusable
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if (pixels := image.width * image.height) > MAX_PICTURE_PIXELS:
            raise unusable
        kind = "JPEG" if image.format == "MPO" else str(image.format)
        image.load()
        if max(image.size) > LONGEST_SIDE or image.info.keys() & {"exif", "xmp", "photoshop"}:
            data = _redrawn(image, kind)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise unusable from error
    return Raster(hashlib.sha256(data).hexdigest(), f"image/{kind.lower()}", data, pixels)


def _redrawn(image: Image.Image, kind: str) -> bytes:
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    upright = ImageOps.exif_transpose(image).convert("RGB" if kind == "JPEG" else "RGBA")
    upright.info = {}
    out = io.BytesIO()
    upright.save(out, kind, quality=88)
    return out.getvalue()
