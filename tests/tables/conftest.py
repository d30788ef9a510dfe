import openpyxl
import pytest

from hea_design import read_table


@pytest.fixture
def read(tmp_path):
    def read(*lines, **options):
        (tmp_path / "lab.csv").write_text("\n".join(lines), encoding="utf-8")
        return read_table(tmp_path / "lab.csv", **options)

    return read


@pytest.fixture
def workbook(tmp_path):
    def save(rows, edit=lambda book: None):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        edit(book)
        book.save(tmp_path / "lab.xlsx")
        return tmp_path / "lab.xlsx"

    return save
