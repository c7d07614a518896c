"""Users' text where there is room for only its start."""


def excerpt(text: str, most: int) -> str:
    """On one line, in at most `most` characters, and ending in an ellipsis if any is left out."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"
