import json

from hypothesis import given
from hypothesis import strategies as st

from halfsplit_engine.contract import large_json

VALUES = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(VALUES, st.sampled_from([0, 1, 50, 51, 120]))
def test_json_in_pieces_equals_json_in_one(value, count):
    whole = {"z": value, "content": {"questions": [[value, at] for at in range(count)], "a": value}}
    text = large_json.canonical(whole)

    assert text == json.dumps(whole, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert large_json.canonical_bytes(whole) == text.encode()
    assert large_json.parse(text.encode()) == whole
