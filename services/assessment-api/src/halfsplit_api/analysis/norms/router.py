from typing import Annotated, Literal
from uuid import UUID

from fastapi import Query, Request, Response

from halfsplit_api.access.auth.callers import Administrator, Examiner
from halfsplit_api.analysis.calibrations.schemas import SubjectName
from halfsplit_api.analysis.norms import packs, service, store
from halfsplit_api.analysis.norms.schemas import (
    NewLocalNorms,
    NewNormTable,
    NewPooledNorms,
    NewRetestData,
    NormPack,
    Norms,
    NormsPage,
    Pooling,
    PoolPreview,
    RetestData,
    RetestDataPage,
    SampleChoice,
    SamplePreview,
    StoredNorms,
    TablePreview,
)
from halfsplit_api.analysis.norms.table_file import TEMPLATE
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.fields import Paging
from halfsplit_api.base.web.files import MEDIA_TYPES, TAKES_FILE, download, gives_file
from halfsplit_api.base.web.routing import make_router
from halfsplit_engine.kit.spreadsheets import write_csv, write_xlsx

router = make_router("norms", max_body=5 * 2**20)


@router.get("/norms")
async def list_norms(
    context: AppContext, caller: Examiner, paging: Annotated[Paging, Query()]
) -> NormsPage:
    """Those in use, newest first, and then the retired."""
    return NormsPage(**await store.page(context, caller, StoredNorms, paging))


@router.get("/norms/{norms_id}")
async def get_norms(context: AppContext, caller: Examiner, norms_id: UUID) -> Norms:
    return await store.find(context, caller, StoredNorms, norms_id)


@router.get("/norm-template", **gives_file("text/csv", MEDIA_TYPES["xlsx"]))
def get_norm_template(caller: Examiner, format: Literal["csv", "xlsx"] = "xlsx") -> Response:
    write = write_csv if format == "csv" else write_xlsx
    return download(write(TEMPLATE), "norm-table", format)


@router.post("/norm-table-preview", openapi_extra=TAKES_FILE)
async def preview_norm_table(
    context: AppContext,
    caller: Administrator,
    subject: Annotated[SubjectName, Query()],
    request: Request,
) -> TablePreview:
    """The body is a CSV or XLSX file. Nothing is stored.

    Refusals (422): `no_header`, `no_sample_size`, `repeated_column`, `unpaired_column`,
    `two_ages`, `several_tables`, `too_many_rows`, `no_main_score`, and an unreadable file's.
    """
    return await service.preview_table(context, caller, subject, await request.body())


@router.post("/norms", status_code=201)
async def import_norms(context: AppContext, caller: Administrator, new: NewNormTable) -> Norms:
    """Refusals: `bad_norm_table`, `no_speed` (422), `too_many_in_use` (409)."""
    return await service.add_table(context, caller, new)


@router.post("/local-norms-preview")
async def preview_local_norms(
    context: AppContext, caller: Administrator, choice: SampleChoice
) -> SamplePreview:
    """Nothing is stored."""
    return await service.preview_sample(context, caller, choice)


@router.post("/local-norms", status_code=201)
async def build_local_norms(
    context: AppContext, caller: Administrator, new: NewLocalNorms
) -> Norms:
    """Refusals (422): `too_few_people`, `too_many_people`, `no_spread`."""
    return await service.add_local(context, caller, new)


@router.get("/norms/{norms_id}/pack")
async def get_norm_pack(context: AppContext, caller: Administrator, norms_id: UUID) -> NormPack:
    """Refusals (409): `not_packable`, `pack_would_reveal`, `pack_too_alike`."""
    return await packs.export(context, caller, norms_id)


@router.post("/pooled-norms-preview")
async def preview_pooled_norms(
    context: AppContext, caller: Administrator, wanted: Pooling
) -> PoolPreview:
    """Nothing is stored."""
    return await packs.preview(context, caller, wanted)


@router.post("/pooled-norms", status_code=201)
async def pool_norms(context: AppContext, caller: Administrator, new: NewPooledNorms) -> Norms:
    """Refusals (422): `other_scale`, `other_version`, `own_pack`, `packs_overlap`, `bad_pack`,
    `not_local`, `ages_mixed`.
    """
    return await packs.add_pooled(context, caller, new)


@router.post("/norms/{norms_id}/retire")
async def retire_norms(context: AppContext, caller: Administrator, norms_id: UUID) -> Norms:
    """No report uses them again. Safe to repeat."""
    return await store.retire(context, caller, StoredNorms, norms_id)


@router.get("/retest-data")
async def list_retest_data(
    context: AppContext, caller: Examiner, paging: Annotated[Paging, Query()]
) -> RetestDataPage:
    return RetestDataPage(**await store.page(context, caller, RetestData, paging))


@router.post("/retest-data", status_code=201)
async def add_retest_data(
    context: AppContext, caller: Administrator, new: NewRetestData
) -> RetestData:
    """Refusals: `bad_retest_figures` (422), `too_many_in_use` (409)."""
    return await service.add_retest(context, caller, new)


@router.post("/retest-data/{data_id}/retire")
async def retire_retest_data(
    context: AppContext, caller: Administrator, data_id: UUID
) -> RetestData:
    return await store.retire(context, caller, RetestData, data_id)
