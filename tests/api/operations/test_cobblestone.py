import io
import random

import pytest
from cryptography.exceptions import InvalidTag

from halfsplit_api.operations.maintenance.cobblestone import Encryptor, WrongKey, decrypt

KEY, CONTEXT, CHUNK, HEADER = bytes(range(32)), b"a context", 2**14, 56
SEALED_CHUNK = CHUNK + 16


def encrypted(message):
    encryptor = Encryptor(file := io.BytesIO(), KEY, CONTEXT)
    for start in range(0, len(message), 40_000):
        encryptor.write(message[start : start + 40_000])
    encryptor.seal_chunk()
    return file.getvalue()


def decrypted(sealed, key=KEY, context=CONTEXT):
    return b"".join(decrypt(io.BytesIO(sealed), key, context))


@pytest.mark.parametrize("length", [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 300 * CHUNK + 5])
def test_it_reads_and_writes_what_cryptography_does(length):
    library = pytest.importorskip("cryptography.cobblestone", reason="not on Intel Macs")
    message = random.Random(length).randbytes(length)
    writer = library.Cobblestone256Encryptor(KEY, CONTEXT)
    reader = library.Cobblestone256Decryptor(KEY, CONTEXT)

    assert decrypted(writer.update(message) + writer.finalize()) == message
    assert reader.update(encrypted(message)) + reader.finalize() == message


def test_a_stream_that_is_cut_lengthened_or_reordered_is_refused():
    whole = encrypted(bytes(2 * CHUNK))
    header, first = whole[:HEADER], whole[HEADER:][:SEALED_CHUNK]
    second, end = whole[HEADER + SEALED_CHUNK : -16], whole[-16:]

    for sealed in (header, header + first + second, whole + b"x", header + second + first + end):
        with pytest.raises(InvalidTag):
            decrypted(sealed)
    for other in ({"key": bytes(32)}, {"context": b"another"}):
        with pytest.raises(WrongKey):
            decrypted(whole, **other)
    assert encrypted(b"") != encrypted(b"")
