"""Pictures, checked to be raster images and made fit for a phone; and recordings."""

import base64
import hashlib
import io
import threading
import warnings
from contextlib import closing, nullcontext
from dataclasses import dataclass

import filetype
from PIL import Image, ImageOps

from halfsplit_engine.contract.errors import Refused

MAX_PICTURE_BYTES = 15 * 2**20
MAX_PICTURE_PIXELS = 64_000_000
LONGEST_SIDE = 2000

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_RECORDINGS = {"mp3": "audio/mpeg", "m4a": "audio/mp4"}
_RECORDINGS |= {name: f"audio/{name}" for name in ("ogg", "wav", "flac")}
_THUMBNAIL_SIDE = 300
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
            f"MB and {MAX_PICTURE_PIXELS // 10**6} megapixels. A recording must be an MP3, M4A, "
            "Ogg, WAV or FLAC file of no greater size.",
        )


def read_media(data: bytes) -> Raster:
    """A recording is kept as it is, and only ever served under its own type."""
    if not (kind := filetype.audio_match(data)):
        return read_raster(data)
    if kind.extension not in _RECORDINGS or len(data) > MAX_PICTURE_BYTES:
        raise Unusable
    return Raster(hashlib.sha256(data).hexdigest(), _RECORDINGS[kind.extension], data)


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


def thumbnail(raster: Raster) -> str:
    """A small JPEG in base64, for a printed report."""
    with Image.open(io.BytesIO(raster.data)) as image:
        image.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
        on_white = Image.alpha_composite(
            Image.new("RGBA", image.size, "white"), image.convert("RGBA")
        )
    on_white.convert("RGB").save(out := io.BytesIO(), "JPEG", quality=75)
    return base64.b64encode(out.getvalue()).decode()
