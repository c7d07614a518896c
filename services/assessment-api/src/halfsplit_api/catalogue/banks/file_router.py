from typing import Annotated
from uuid import UUID

from fastapi import Path, Query, Request, Response

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.web.files import MEDIA_TYPES, TAKES_FILE, download, gives_file
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.catalogue.banks import exporting, importing, pictures
from halfsplit_api.catalogue.banks.images import Raster
from halfsplit_api.catalogue.banks.schemas import (
    DownloadQuery,
    ExportQuery,
    ImportedBankOutcome,
    ImportOutcome,
    ImportPreview,
    NewBankFile,
    UploadedPicture,
)
from halfsplit_api.catalogue.question_files.notices import Notice
from halfsplit_api.catalogue.question_files.parameter_columns import Reading
from halfsplit_api.catalogue.question_files.writing import TableFormat, write_template
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.bank import BankKind
from halfsplit_engine.kit.archives import MAX_UNPACKED_BYTES

router = make_router("banks", max_body=MAX_UNPACKED_BYTES)

PictureId = Annotated[str, Path(pattern=r"^[0-9a-f]{1,64}$")]

_EXTENSIONS = {
    "csv": "csv",
    "parameters": "csv",
    "redcap": "csv",
    "gift": "txt",
    "moodle_xml": "xml",
}


@router.post("/banks/{bank_id}/import-preview", openapi_extra=TAKES_FILE)
async def preview_import(
    context: AppContext,
    caller: Examiner,
    bank_id: UUID,
    request: Request,
    reading: Annotated[Reading, Query()],
) -> ImportPreview:
    """The body is the file. Nothing is stored.

    Refusals (422): `unknown_format`, `not_text`, `damaged_file`, `bad_xml`, `bad_quotes`,
    `repeated_column`, `file_too_large`, `too_many_questions`, `too_many_empty_rows`,
    `bank_too_large`, `letters_ambiguous`, `model_ambiguous`, `unsupported_model`, `items_differ`,
    `wrong_bank_kind`, `unknown_form`;
    `picture_quota` (409); and `body_too_large` (413).
    """
    return await importing.preview(context, caller, bank_id, await request.body(), reading)


@router.post("/banks/{bank_id}/imports", openapi_extra=TAKES_FILE)
async def import_questions(
    context: AppContext,
    caller: Examiner,
    bank_id: UUID,
    request: Request,
    reading: Annotated[Reading, Query()],
) -> ImportOutcome:
    """Does all that the preview of the same file showed, or nothing. Safe to repeat."""
    return await importing.commit(context, caller, bank_id, await request.body(), reading)


@router.post("/bank-import-preview", openapi_extra=TAKES_FILE)
async def preview_new_bank(
    context: AppContext, caller: Examiner, request: Request, reading: Annotated[Reading, Query()]
) -> ImportPreview:
    """As for a bank that is empty. Nothing is stored."""
    return await importing.preview_new(context, caller, await request.body(), reading)


@router.post("/bank-imports", status_code=201, openapi_extra=TAKES_FILE)
async def import_new_bank(
    context: AppContext, caller: Examiner, request: Request, wanted: Annotated[NewBankFile, Query()]
) -> ImportedBankOutcome:
    """Makes a bank of the file, in the caller's language, or nothing."""
    return await importing.commit_new(context, caller, await request.body(), wanted)


@router.get("/banks/{bank_id}/export-losses")
async def list_export_losses(
    context: AppContext, caller: Examiner, bank_id: UUID, query: Annotated[ExportQuery, Query()]
) -> list[Notice]:
    """What the format cannot hold of this bank."""
    return await exporting.export_losses(context, caller, bank_id, query)


@router.get("/banks/{bank_id}/export", **gives_file("text/csv", "text/plain", "application/xml"))
async def export_bank(
    context: AppContext, caller: Examiner, bank_id: UUID, query: Annotated[DownloadQuery, Query()]
) -> Response:
    """Refusals: `export_incomplete` (409) if losses were not accepted, `export_too_large` (422)."""
    file = await exporting.export(context, caller, bank_id, query)
    return download(file, f"questions-{bank_id.hex[:8]}", _EXTENSIONS[query.format])


@router.get("/question-template", **gives_file(MEDIA_TYPES["xlsx"], "text/csv"))
async def get_question_template(
    caller: Examiner,
    format: TableFormat = "xlsx",
    language: Language | None = None,
    kind: BankKind = "quiz",
) -> Response:
    file = await in_bulk(write_template, format, language or caller.language, kind)
    return download(file, "questions-template", format)


@router.post("/pictures", status_code=201, openapi_extra=TAKES_FILE)
async def add_picture(context: AppContext, caller: Examiner, request: Request) -> UploadedPicture:
    """The body is a PNG, JPEG, GIF or WebP; or a recording in MP3, M4A, Ogg, WAV or FLAC.

    Refusals: `picture_unusable`, `picture_quota`.
    """
    return UploadedPicture(id=await pictures.add(context, caller, await request.body()))


def _image(raster: Raster) -> Response:
    return Response(raster.data, media_type=raster.media_type)


@router.get("/pictures/{picture_id}", **gives_file("image/*", "audio/*"))
async def get_picture(context: AppContext, caller: Examiner, picture_id: PictureId) -> Response:
    return _image(await pictures.get(context, caller, picture_id))
