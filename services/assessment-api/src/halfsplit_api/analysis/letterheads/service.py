import base64
import io
from typing import Any

from PIL import Image
from sqlalchemy import select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.analysis.letterheads.tables import letterheads
from halfsplit_api.base.context import Context
from halfsplit_api.base.web.uploads import read_file
from halfsplit_api.catalogue.banks.images import read_raster
from halfsplit_reporting.schemas import Letterhead, Picture

_HEIGHT, _MOST_WIDTH = 190, 950  # pixels, for 16 mm by up to 80 at 300 dpi


async def of(context: Context, actor: Actor) -> Letterhead | None:
    row = await context.database.first(select(letterheads).where(actor.sees(letterheads)))
    if row is None or not (row["text"] or row["logo"]):
        return None
    return Letterhead(text=row["text"], logo=row["logo"] and Picture(svg=row["logo"], alt="Logo"))


async def change(context: Context, caller: Actor, **values: Any) -> None:
    insert = context.database.upsert(letterheads)
    insert = insert.values(organisation_id=caller.organisation_id, **values)
    async with context.database.write() as connection:
        await connection.execute(
            insert.on_conflict_do_update(index_elements=["organisation_id"], set_=values)
        )
        await record(context, connection, caller, "letterhead.change", fields=[*values])


def _as_logo(data: bytes) -> str:
    """A very wide one gets room above and below, so that every logo can be printed as tall."""
    with Image.open(io.BytesIO(read_raster(data).data)) as image:
        logo = image.convert("RGBA")
    logo.thumbnail((_MOST_WIDTH, _HEIGHT))
    logo.save(png := io.BytesIO(), "PNG", optimize=True)
    height = max(logo.height, logo.width * _HEIGHT // _MOST_WIDTH)
    size = f'width="{logo.width}" height="{height}"'
    address = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="{address}"/></svg>'


async def set_logo(context: Context, caller: Actor, data: bytes) -> None:
    logo = await read_file(_as_logo, data, None)
    await change(context, caller, logo=logo)
