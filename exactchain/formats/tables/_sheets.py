"""A file split into rows of cells, each with its line number. ``_tables`` makes sense of them."""

import csv
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import Any

from exactchain._errors import InputError, InputWarning, import_extra, quoted
from exactchain.formats._files import PathLike, is_zip, open_binary, read_lines, rereadable
from exactchain.formats.tables._cells import restored

Line = tuple[int, list[str]]
HeaderTest = Callable[[list[str]], bool]

LINES_SAMPLED = 200

_SEPARATORS = "\t;,"


def split_file(
    path: PathLike, encoding: str, is_header: HeaderTest | None
) -> tuple[str, Iterator[Line]]:
    """The separator, which is empty for a workbook, and the rows that hold anything."""
    path = rereadable(path)
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"cannot read {suffix} files; save the table as .xlsx or .csv", str(path))
    if is_workbook(path):
        return "", _split_workbook(path)
    lines = read_lines(path, encoding)
    head = list(islice(lines, LINES_SAMPLED))
    if declared := re.fullmatch(r'"?sep=([^"\n])"?[\s;,]*', head[0], re.IGNORECASE):
        separator, head[0] = declared[1], ""
    else:
        separator = (is_header and _header_separator(head, is_header)) or _separator(head)
    return separator, _split_text(chain(head, lines), separator, str(path))


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx" or is_zip(path)


def _header_separator(lines: Sequence[str], is_header: HeaderTest) -> str | None:
    for line in lines:
        for mark in _SEPARATORS:
            if is_header([cell.strip('" \n') for cell in line.split(mark)]):
                return mark
    return None


def _separator(lines: Sequence[str]) -> str:
    """The first of tab, semicolon and comma to divide most lines, or the last; else a space."""
    # Neither quoted text nor the [,1] and [1,] that R prints show a separator.
    bare = [re.sub(r'"[^"]*"|\[,\d+\]|\[\d+,\]', "q", line) for line in lines]
    bare = [line for line in bare if line.strip() and not line.lstrip().startswith("#")]
    # A tab at either end of a line may be padding.
    stripped = [line.strip() for line in bare]
    for among in (stripped, stripped[-1:]):
        for mark in _SEPARATORS:
            if 2 * sum(mark in line for line in among) > len(among):
                return mark
    # In a sparse matrix it marks an empty cell, and then every line has as many tabs.
    is_grid = len({line.count("\t") for line in bare}) == 1
    is_padded = len({tuple(map(bool, line.strip(" \r\n").split("\t"))) for line in bare}) == 1
    return "\t" if is_grid and not is_padded else " "


def _split_text(lines: Iterable[str], separator: str, file: str) -> Iterator[Line]:
    mark = re.escape(separator)
    padded_quote = re.compile(rf'((?:^|{mark}) *+"(?:[^"]|"")*+") +(?={mark}|$)')
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    unpadded = (padded_quote.sub(r"\1", line) if '" ' in line else line for line in lines)
    reader = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for raw in reader:
            cells = list(map(str.strip, raw))
            joined = "".join(cells)
            if "\n" in joined and any("\n" in cell and separator in cell for cell in cells):
                raise csv.Error("it swallows the next row")
            if "'" in joined or "#" in joined:
                cells = [restored(cell, f"{file}:{line}") for cell in cells]
            if joined:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = (
            f'a cell opens with " and does not end with it, or is too long ({error}); if the " is '
            'part of the text, quote the whole cell, as in """Hi,"" he said", or use a workbook'
        )
        raise InputError(" ".join(cause.split()), f"{file}:{line}") from None


def _split_workbook(path: PathLike) -> Iterator[Line]:
    """The first visible sheet that holds anything."""
    # openpyxl gives either the formulas or their stored values.
    sheets = _visible_sheets(path, stored_values=False)
    if not sheets:
        return
    title, rows = next(iter(sheets.items()))
    if len(sheets) > 1:
        cause = f"{path}: only the first sheet that is visible, {quoted(title)}, is read"
        warnings.warn(cause, InputWarning, stacklevel=2)
    if formulas := [cell for row in rows for cell in row if cell.data_type == "f"]:
        rows = _visible_sheets(path, stored_values=True, title=title)[title]
        _check_formulas([rows[cell.row - 1][cell.column - 1] for cell in formulas], str(path))
    width = max(map(len, rows))
    for line, row in enumerate(rows, start=1):
        if any(cells := [restored(_shown(cell), f"{path}:{line}") for cell in row]):
            yield line, cells + [""] * (width - len(cells))


def _visible_sheets(
    path: PathLike, *, stored_values: bool, title: str | None = None
) -> dict[str, list[Sequence[Any]]]:
    """The cells of the sheet ``title``, or of each visible sheet that holds anything."""
    openpyxl = import_extra("openpyxl", "excel")
    sheets = {}
    with warnings.catch_warnings(action="ignore"), open_binary(path) as file:
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=stored_values)
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible" and title in (None, sheet.title):
                    sheet.reset_dimensions()  # Some programs state a size that leaves rows out.
                    rows = list(sheet.rows)
                    if title or any(_shown(cell) for row in rows for cell in row):
                        sheets[sheet.title] = rows
        except InputError:
            raise
        except Exception:  # openpyxl passes on whatever its zip and XML readers raise.
            raise InputError("not an Excel workbook, or a damaged one", str(path)) from None
    return sheets


def _check_formulas(cells: Sequence[Any], file: str) -> None:
    """Libraries that write workbooks compute no formula: they store nothing for it, or 0."""
    advice = "open the workbook in a spreadsheet, recalculate it and save it"
    for cell in cells:
        if cell.value is None and cell.data_type == "n":
            cause = f"the formula in {cell.coordinate} has no stored value; {advice}"
            raise InputError(cause, f"{file}:{cell.row}")
    if all(cell.value == 0 for cell in cells):
        cause = f"{file}: every formula has the stored value 0; if that is wrong, {advice}"
        warnings.warn(cause, InputWarning, stacklevel=2)


def _shown(cell: Any) -> str:
    """A cell as its author meant it: 0.1 and not the nearest float, 1/3 and 001 as formatted."""
    value = cell.value
    if type(value) is int and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, float):
        digits = f"{value:.15g}"  # Excel keeps 15 digits; any beyond are rounding noise.
        if "?/" in cell.number_format:
            fraction = Fraction(value).limit_denominator(10_000)
            return str(fraction) if f"{float(fraction):.15g}" == digits else digits
        return digits
    return "" if value is None else unicodedata.normalize("NFC", str(value)).strip()
