"""Who is calling. A route states what it needs by the type of its `caller`."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Annotated, Any, ParamSpec
from uuid import UUID

from cachetools import LRUCache, cached
from fastapi import Depends, Request
from fastapi.security import HTTPBearer, OAuth2PasswordBearer
from sqlalchemy import ColumnElement, Select, Table, bindparam, false, select

from halfsplit_api.access import seen_by
from halfsplit_api.access.audit.schemas import ActorKind
from halfsplit_api.access.auth import idleness, read_only
from halfsplit_api.access.auth.tables import sign_ins
from halfsplit_api.access.users.schemas import Role
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base import tokens
from halfsplit_api.base.context import AppContext, Context
from halfsplit_api.base.problems import ApiError, Forbidden, NotSignedIn
from halfsplit_api.base.storage.brevity import briefly
from halfsplit_engine.contract.base import Language

Asked = ParamSpec("Asked")


@dataclass(frozen=True)
class Actor:
    """Someone who acts within one organisation, as the audit log names them."""

    kind: ActorKind
    id: UUID | None
    organisation_id: UUID | None

    @property
    def user_id(self) -> UUID | None:
        return self.id if self.kind == "user" else None

    @property
    def only_reads(self) -> bool:
        return isinstance(self, Account) and self.role == "reader"

    def sees(self, table: Table, few: bool = False) -> ColumnElement[bool]:
        """Every query on an organisation's records goes through this. `few` gives the same rows,
        sooner where the query names them.

        An actor who is no user is held to their own records by what their token names.
        """
        return self.organisation_has(table) if seen_by.has_rule(table) else false()

    def organisation_has(self, table: Table) -> ColumnElement[bool]:
        """Only for rules that span the organisation, such as unique codes. Never to show a row."""
        return table.c.organisation_id == self.organisation_id


@dataclass(frozen=True)
class Account(Actor):
    """A user, whether signed in or not."""

    id: UUID
    organisation_id: UUID
    role: Role

    def sees(self, table: Table, few: bool = False) -> ColumnElement[bool]:
        """Of people, classes and studies, an examiner sees their own and those shared with them."""
        return self._within(seen_by.Reach(self.id, row_by_row=few), table)

    def manages(self, table: Table) -> ColumnElement[bool]:
        """Whether they may share a record, or export or erase a person."""
        return self._within(seen_by.Reach(self.id, as_owner=True), table)

    def _within(self, reach: seen_by.Reach, table: Table) -> ColumnElement[bool]:
        ours = super().sees(table)
        return ours if self.role == "admin" else ours & reach.covers(table)


@dataclass(frozen=True)
class Staff(Account):
    language: Language
    sign_in_id: UUID


def _all_that_rules_ask(caller: Actor, *more: Hashable) -> Hashable:
    role = caller.role if isinstance(caller, Account) else None
    return caller.kind, caller.id, caller.organisation_id, role, more


def kept_for_each_caller(build: Callable[Asked, Select[Any]]) -> Callable[Asked, Select[Any]]:
    """For the commonest queries, since building a brief one costs more than running it."""
    return cached(LRUCache(256), _all_that_rules_ask)(build)


def language_of(actor: Actor) -> Language:
    return actor.language if isinstance(actor, Staff) else "en"


@dataclass(frozen=True)
class TokenHolder:
    """The device on which one session is being taken."""

    generation: int
    may_start: bool


_sign_in_scheme = OAuth2PasswordBearer("/api/v1/auth/token", scheme_name="signIn", auto_error=False)

BearerToken = Annotated[str | None, Depends(_sign_in_scheme)]

_HAS_SECOND_STEP = users.c.totp_enabled | sign_ins.c.by_sign_on
_SIGNED_IN_USER = (
    select(users.c.id, users.c.organisation_id, users.c.role, users.c.language)
    .add_columns(sign_ins.c.active_at)
    .add_columns((organisations.c.totp_required & ~_HAS_SECOND_STEP).label("must_enrol"))
    .join_from(sign_ins, users)
    .join(organisations, organisations.c.id == users.c.organisation_id)
    .where(sign_ins.c.id == bindparam("sign_in_id"), users.c.active)
)


def _claims(context: Context, token: str | None) -> tokens.Claims:
    if not token:
        raise NotSignedIn("not_signed_in", "Send a token in the Authorization header.")
    return tokens.verify(context, token, "access", "session")


async def signed_in_staff(
    context: Context, claims: tokens.Claims, request: Request | None = None, to_enrol: bool = False
) -> Staff:
    """Read on every request, so that a revocation or a change of role holds at once."""
    sign_in_id = UUID(claims["sub"])
    with briefly():
        row = await context.database.first(_SIGNED_IN_USER, sign_in_id=sign_in_id)
    if row is None:
        raise tokens.invalid_token()
    user = dict(row)
    if idleness.has_lapsed(context, active_at := user.pop("active_at")):
        raise idleness.signed_out()
    if user.pop("must_enrol") and not to_enrol:
        detail = "Your organisation requires two-step sign-in. Turn it on with POST /me/totp."
        raise ApiError(403, "totp_required", detail)
    if request:
        if user["role"] == "reader":
            read_only.check(request)
        await idleness.note_use(context, sign_in_id, active_at, request)
    return Staff(kind="user", sign_in_id=sign_in_id, **user)


async def on_behalf_of(context: Context, user_id: UUID) -> Account:
    """For a background job, which must see no more than the user who asked for it."""
    query = select(*users.c["id", "organisation_id", "role"]).where(users.c.id == user_id)
    [user] = await context.database.all(query)
    return Account(kind="user", **user)


def _staff_claims(context: Context, token: str | None) -> tokens.Claims:
    claims = _claims(context, token)
    if claims["aud"] == "session":
        raise Forbidden("A session token is good only for that session's items and steps.")
    return claims


async def signed_in_examiner(context: AppContext, token: BearerToken, request: Request) -> Staff:
    return await signed_in_staff(context, _staff_claims(context, token), request)


async def _enrolling(context: AppContext, token: BearerToken, request: Request) -> Staff:
    return await signed_in_staff(context, _staff_claims(context, token), request, to_enrol=True)


Examiner = Annotated[Staff, Depends(signed_in_examiner)]
# Also a user who has yet to turn on the two-step sign-in that their organisation requires.
Enrolling = Annotated[Staff, Depends(_enrolling)]


async def signed_in_administrator(caller: Examiner) -> Staff:
    if caller.role != "admin":
        raise Forbidden("Only an administrator may do this.")
    return caller


class _Participant(HTTPBearer):
    """It has no dependencies of its own, since FastAPI would solve each for every step."""

    async def __call__(self, request: Request, session_id: UUID) -> Staff | TokenHolder:  # type: ignore[override]
        context: Context = request.app.state.context
        claims = _claims(context, await _sign_in_scheme(request))
        if claims["aud"] == "access":
            return await signed_in_staff(context, claims, request)
        if claims["sub"] != session_id.hex:
            raise Forbidden("This token belongs to another session.")
        return holder_of(context, claims)


def holder_of(context: Context, claims: tokens.Claims) -> TokenHolder:
    return TokenHolder(claims["gen"], may_start=context.now().timestamp() < claims["start_by"])


Administrator = Annotated[Staff, Depends(signed_in_administrator)]
Participant = Annotated[Staff | TokenHolder, Depends(_Participant(scheme_name="sessionToken"))]
