"""What reading a damaged zip file can raise."""

import lzma
import struct
import zlib
from zipfile import BadZipFile

ZIP_FAULTS = (
    *(BadZipFile, EOFError, lzma.LZMAError, struct.error, zlib.error),
    RuntimeError,  # A password, or an unknown compression.
    ValueError,  # A name that is not UTF-8, or an offset before the file's start.
)
