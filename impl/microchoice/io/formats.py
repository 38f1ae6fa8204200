"""Telling a file's format from its content. Its name plays no part."""

import dataclasses
from typing import IO

from microchoice.errors import InputError
from microchoice.io.content import as_utf8, content_of, size_on_disk, stream_of
from microchoice.io.delimited import first_lines, read_delimited
from microchoice.io.libsvm import is_libsvm, read_libsvm
from microchoice.io.npy import read_npy
from microchoice.io.parquet import read_parquet
from microchoice.io.sheet import Hints, Sheet
from microchoice.io.weka import is_arff, read_arff
from microchoice.io.workbook import read_xlsx
from microchoice.limits import MAX_FILE_BYTES

_NPY = b"\x93NUMPY"


def read_sheet(file: str, hints: Hints) -> Sheet:
    with stream_of(file) as stream:
        found = read_npy(stream) if _is_npy_on_disk(stream) else content_of(stream, MAX_FILE_BYTES)
    sheet = found if isinstance(found, Sheet) else _parse(found, hints)
    if not sheet.block.shape[0]:
        raise InputError("the file has no rows")
    return sheet


def _is_npy_on_disk(stream: IO[bytes]) -> bool:
    if not size_on_disk(stream):
        return False
    start = stream.read(len(_NPY))
    stream.seek(-len(start), 1)
    return start == _NPY


def _parse(content: bytes, hints: Hints) -> Sheet:
    if content.startswith(b"PK\x03\x04"):
        return read_xlsx(content, hints)
    if content.startswith(b"PAR1") and (content.endswith(b"PAR1") or b"\0" in content):
        return read_parquet(content)
    if content.startswith(_NPY):
        return read_npy(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or encrypted Excel file; save it as xlsx or CSV")
    trained = hints.expected.reading if hints.expected else hints.reading
    content, encoding = as_utf8(content, hints.encoding, trained.encoding if trained else None)
    if is_arff(start := first_lines(content)):
        sheet = read_arff(content.decode())
    elif is_libsvm(start):
        sheet = read_libsvm(content.decode(), hints)
    else:
        sheet = read_delimited(content, encoding, hints)
    return dataclasses.replace(sheet, encoding=encoding)


BUILT_IN_NAME = "the built-in breast-cancer data"


def breast_cancer() -> Sheet:
    """The Wisconsin diagnostic data of Wolberg, Street and Mangasarian, as scikit-learn bundles it."""
    from sklearn.datasets import load_breast_cancer

    bunch = load_breast_cancer()
    names, labels = bunch.feature_names.tolist(), bunch.target_names[bunch.target].tolist()
    return Sheet((*names, "diagnosis"), True, bunch.data, {len(names): labels}, [])
