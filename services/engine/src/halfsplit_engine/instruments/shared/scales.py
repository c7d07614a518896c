"""Names for scales."""

import hashlib

from pydantic_core import to_json


def scale_name(*anchors: object) -> str:
    """`anchors` are whatever gives a value its meaning, such as the items that it counts."""
    return hashlib.sha256(to_json(anchors)).hexdigest()[:12]
