"""Question files: one module a format, behind `reading.read_bank` and `writing.write_bank`."""
