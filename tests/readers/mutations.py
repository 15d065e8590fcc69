"""Seeded ways to spoil a file: in its bytes, its cells, its JSON or the files zipped in it."""

import io
import json
import os
import random
import re
import zipfile

from vvb_core.errors import VvbError

CASES = int(os.environ.get("VVB_FUZZ_CASES", "25"))
ODD_TEXTS = [
    *("", " ", "NA", "-1", "1e400", "1e99", "nan", "0,5", "1,250", "9" * 400, "٣", "²", "yes"),
    *("\0", "\ufeff", "\u2028", '"', "'", "\\", "=1+1", "<b>", "{0}", "%s", "老师", "😀"),
    *("../x", "/", ".", "a__b", "a__b__c__d", "C:\\x", "x" * 300, "[", "[[]]", "{}", "\r", "a\nb"),
]
ODD_VALUES = [
    *(None, True, False, 0, -1, 2, 0.5, 10**30, float("inf"), float("nan"), "\ud83d"),
    *([], [[]], [None], [1, 1], {}, {"": None}, {"a": {"b": []}}, *ODD_TEXTS),
]


def fuzz(path, read):
    """`read` must take the clean file, and refuse at least one that is spoilt."""
    clean, refused = path.read_bytes(), 0
    read(path)
    for seed in range(CASES):
        path.write_bytes(data := spoilt(clean, random.Random(seed)))
        try:
            read(path)
        except VvbError as error:
            assert len(str(error)) < 2000, (seed, data[:600])  # noqa: PT017
            refused += 1
        except Exception as error:
            error.add_note(f"Seed {seed}: {data[:600]!r}")
            raise
    assert refused


def spoilt(data, rng):
    if data.startswith(b"PK") and rng.random() < 0.6:
        return _in_a_zip(data, rng)
    if data.startswith((b"{", b"[")) and rng.random() < 0.8:
        return _in_json(data, rng)
    return rng.choice([_in_bytes, _in_words, _in_words])(data, rng)


def _in_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        data[at : at + rng.choice([0, 1, 1, 4, len(data)])] = rng.choice(
            [b"", rng.randbytes(1), rng.randbytes(4), b"\xff" * 4, data[other : other + 40]]
        )
    return bytes(data)


def _in_words(data, rng):
    words = re.split(rb"([\w.]+)", data)
    for _ in range(rng.randint(1, 3)):
        odd = rng.choice([rng.choice(ODD_TEXTS).encode(), rng.choice(words)])
        words[rng.randrange(len(words))] = odd
    return b"".join(words)


def _in_json(data, rng):
    try:
        documents = [json.loads(data)]
    except ValueError:
        documents = [json.loads(line) for line in data.splitlines()]
    for _ in range(rng.randint(1, 2)):
        holder, key = documents, rng.randrange(len(documents))
        while isinstance(inner := holder[key], list | dict) and inner and rng.random() < 0.85:
            holder = inner
            key = rng.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
        if holder is not documents and rng.random() < 0.2:
            taken = holder.pop(key)
            if isinstance(holder, dict) and rng.random() < 0.5:
                holder[rng.choice(ODD_TEXTS)] = taken
        else:
            holder[key] = json.loads(json.dumps(rng.choice(ODD_VALUES)))
    return "\n".join(map(json.dumps, documents)).encode()


def _in_a_zip(data, rng):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        files = {name: packed.read(name) for name in packed.namelist()}
    name = rng.choice(list(files))
    if rng.random() < 0.3:
        odd = rng.choice(ODD_TEXTS)
        files[rng.choice([f"{odd}{name}", f"{name}/{odd}", f"{odd}/{name}"])] = files[name]
    else:
        files[name] = spoilt(files[name], rng)
    return zipped(files)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", compression) as packed:
        for name, data in files.items():
            packed.writestr(zipfile.ZipInfo(name), data, compression)
    return buffer.getvalue()
