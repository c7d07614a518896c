"""Raised and lowered text, in the characters that Unicode has for it."""

_RAISED = str.maketrans("0123456789+-−=()nisthrdo° ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱˢᵗʰʳᵈᵒ° ")
_LOWERED = str.maketrans("0123456789+-−=()nx ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙₓ ")


def in_script(text: str, raised: bool) -> str | None:
    """The text in Unicode's raised or lowered characters, if it has them all."""
    small = _RAISED if raised else _LOWERED
    return text.translate(small) if all(ord(character) in small for character in text) else None
