"""The cells of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Iterator

import chardet
import clevercsv

from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell
from hea_design.tables.writing import unescaped

# With cp949, cp932 or cp1251 among these, a Western `°C`, `Fe–Cr` or `Müller` is misread.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "gb18030", "euc-kr")
_SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS = 8000
# Spreadsheets quote in one way only, so clevercsv is not shown what it would weigh other ways by.
_QUOTING = re.compile(r"""(?<![^,;\t|\r\n])"(?:[^"]|"")*"|["'~\\]""")
_NO_SEPARATOR = "\x1f"  # clevercsv gives "" for a single column, which csv does not take
_NO_TABLE = "this is neither a table of text nor an xlsx workbook: save it as CSV UTF-8 or .xlsx"


class TextFile:
    """A file's bytes, with the encoding that chardet finds and the separator of clevercsv."""

    def __init__(self, data: bytes) -> None:
        found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
        if found["encoding"] is None:
            raise InputError(_NO_TABLE)
        self._data, self._encoding = data, found["encoding"]
        try:
            sample = "".join(self._text().readlines(_SAMPLE_CHARACTERS))[: 2 * _SAMPLE_CHARACTERS]
            dialect = clevercsv.Detector().detect(_QUOTING.sub("x", sample), delimiters=_SEPARATORS)
        except UnicodeError, clevercsv.Error:
            raise InputError(_NO_TABLE) from None
        if dialect is None:
            raise InputError("it is not clear what separates its columns: save it as .xlsx")
        self._separator = dialect.delimiter or _NO_SEPARATOR

    def rows(self) -> Iterator[list[Cell]]:
        """Every row, from the first."""
        lines = csv.reader(
            self._text(), delimiter=self._separator, skipinitialspace=True, strict=True
        )
        last_good = 0
        try:
            for line in lines:
                last_good = lines.line_num
                yield [unescaped(cell) if cell[:1] == "'" else cell.strip() for cell in line]
        except UnicodeError as error:
            raise InputError(f"the text is damaged ({error}): save it again as CSV UTF-8") from None
        except csv.Error as error:
            raise InputError(f"line {last_good + 1}: {error}: check its quotes") from None

    def _text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self._data), self._encoding, newline="")
