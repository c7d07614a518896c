"""Files as the whole body of a request or a reply."""

import re
from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse

_LONGEST_NAME = 60  # characters, of up to four bytes each
_BINARY = {"schema": {"type": "string", "format": "binary"}}
_OBJECT = {"schema": {"type": "object"}}

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "fhir.json": "application/fhir+json",
    "pdf": "application/pdf",
    "txt": "text/plain; charset=utf-8",
    "xml": "application/xml",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

# The handler reads the body itself, so that nothing is read before the caller is known.
TAKES_FILE: dict[str, Any] = {
    "requestBody": {"required": True, "content": {"application/octet-stream": _BINARY}}
}


def gives_file(*media_types: str) -> dict[str, Any]:
    """A route's options, for the spec."""
    content = {it: _OBJECT if it.endswith("+json") else _BINARY for it in media_types}
    return {"response_class": Response, "responses": {200: {"content": content}}}


def download(data: bytes, name: str, extension: str, title: str = "") -> Response:
    """`name` is ours. A user's `title` replaces it, encoded, for the clients that can read that."""
    disposition = f'attachment; filename="{name}.{extension}"'
    if words := re.findall(r"\w+", title):
        disposition += f"; filename*=UTF-8''{quote('-'.join(words)[:_LONGEST_NAME])}.{extension}"
    return Response(data, 200, {"Content-Disposition": disposition}, MEDIA_TYPES[extension])


def streamed_download(chunks: AsyncIterator[bytes], name: str, media_type: str) -> Response:
    """A failure breaks the connection, so the client sees that the file is not whole."""
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "X-Accel-Buffering": "no",  # or nginx would keep it on disk
    }
    return StreamingResponse(chunks, 200, headers, media_type)
