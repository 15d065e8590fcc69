"""A zip file with more entries than the limit, made without writing each."""

import struct

from tests.made_up import write


def crowded_zip(folder, entries=2_000_001):
    """Its list has them all, though its end declares a single one."""
    listed = b"PK\x01\x02" + bytes(24) + struct.pack("<H", 5) + bytes(16) + b"a.png"
    start = b"PK\x03\x04" + bytes(26)
    end = b"PK\x05\x06" + struct.pack("<4H2LH", 0, 0, 1, 1, len(listed) * entries, len(start), 0)
    return "import", write(folder / "many.zip", start + listed * entries + end), "300,000 entries"
