"""What a tablet carries and cannot read or change: its finished logs, and its vouchers.

Both keys come from the one that no rotation replaces. So neither a new secret nor the restore of a
backup from before the preparation strands an answer.
"""

import base64
import hmac
import zlib
from datetime import datetime
from uuid import UUID

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.catalogue.names import engine_instrument
from halfsplit_api.delivery.batteries.offline.schemas import Log, SealedLog
from halfsplit_api.delivery.batteries.stored import SittingRecord
from halfsplit_api.sessions.stored import Pinned
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.definitions import FormInfo
from halfsplit_engine.contract.service import LoggedStep

MAX_LOG_BYTES = 64 * 2**20

_POINT_BYTES, _NONCE_BYTES = 65, 12


class Voucher(Schema):
    """The right to hand in one test, and all that its session is made from."""

    tablet_id: UUID
    organisation_id: UUID
    examiner_id: UUID
    not_before: datetime
    test_taker_id: UUID
    session_id: UUID
    instrument: str
    form: str
    definition_hash: str
    pinned: Pinned
    sitting_id: UUID | None = None
    sitting: SittingRecord | None = None  # to make it from, if it is blank or has been deleted
    key: int | None = None
    blank_form: FormInfo | None = None


formats.holds(Voucher, Pinned, "pinned")


class UnreadableLog(ApiError):
    def __init__(self) -> None:
        detail = "This log is damaged, or was made for another server or organisation."
        super().__init__(422, "unreadable_log", detail)


def signed(keys: Keys, voucher: Voucher) -> str:
    text = formats.text(voucher)
    return f"{keys.blind('voucher', text)}.{text}"


def _verified(keys: Keys, given: str) -> Voucher:
    signature, _, text = given.partition(".")
    if not hmac.compare_digest(signature.encode(), keys.blind("voucher", text).encode()):
        raise UnreadableLog
    return formats.read(Voucher, text)


def _private_key(keys: Keys, tablet_id: UUID) -> ec.EllipticCurvePrivateKey:
    curve, drawn = ec.SECP256R1(), int(keys.blind("tablet", tablet_id), 16)
    return ec.derive_private_key(1 + drawn % (curve.group_order - 1), curve)


def public_key(keys: Keys, tablet_id: UUID) -> str:
    public = _private_key(keys, tablet_id).public_key()
    return base64.b64encode(
        public.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    ).decode()


def _unsealed(keys: Keys, log: SealedLog) -> bytes:
    """A throwaway public key, a nonce and the deflated log: ECDH, HKDF-SHA-256 and AES-256-GCM."""
    sealed, start = base64.b64decode(log.sealed, validate=True), _POINT_BYTES + _NONCE_BYTES
    point, nonce = sealed[:_POINT_BYTES], sealed[_POINT_BYTES:start]
    sender = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    shared = _private_key(keys, log.tablet_id).exchange(ec.ECDH(), sender)
    cipher = AESGCM(HKDF(SHA256(), 32, point, b"halfsplit tablet").derive(shared))
    return zlib.decompressobj().decompress(
        cipher.decrypt(nonce, sealed[start:], None), MAX_LOG_BYTES
    )


def opened(keys: Keys, sealed: SealedLog) -> tuple[Log, Voucher, list[LoggedStep]]:
    try:
        log = Log.model_validate_json(_unsealed(keys, sealed))
        voucher = _verified(keys, log.voucher)
        kind = engine_instrument(voucher.instrument)
        entries = [formats.read(LoggedStep, entry, kind) for entry in log.entries]
    except formats.NewerFormat:
        detail = "A later release of Halfsplit made this log. Send it again after the upgrade."
        raise ApiError(503, "newer_format", detail) from None
    except (InvalidTag, zlib.error, ValueError, LookupError, TypeError, AttributeError):
        raise UnreadableLog from None  # The cause would quote answers.
    if voucher.tablet_id != sealed.tablet_id:
        raise UnreadableLog
    return log, voucher, entries
