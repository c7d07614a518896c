"""Exports read back, as a user's programs would read them."""

import csv
import io
import re
import zipfile


async def download(clinic, **query):
    reply = await clinic.http.get("/export", params=query)
    assert reply.is_success, reply.text
    return reply.content


def csv_tables(data):
    """Rows by table name, such as `scores` or `tower_moves`."""
    archive, tables = zipfile.ZipFile(io.BytesIO(data)), {}
    for path in archive.namelist():
        if path.endswith(".csv"):
            name = "_".join(re.findall(r"-([a-z]+)", path)) or re.split("[/.]", path)[1]
            text = io.StringIO(archive.read(path).decode(), newline="")
            tables[name] = list(csv.DictReader(text))
    return tables


async def exported(clinic, **query):
    return csv_tables(await download(clinic, **query))
