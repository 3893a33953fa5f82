import csv
import io
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from errorscape import InputError
from errorscape.networks.tables import file as table_file
from errorscape.networks.tables.examples import examples_from
from errorscape.networks.tables.table import read_table
from errorscape.scaling import scale_of

NAMES = ["area", "price", "town"]
CASES = [[40.5 + 3 * i, 1200.25 + 500 * i, ["Köln", "Malmö", "Orléans"][i % 3]] for i in range(15)]
CLEAN = [NAMES, *CASES]


def text(rows, separator=",", end="\n", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return out.getvalue()


def workbook(*sheets):
    book, out = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def respelled(spell):
    return [NAMES, *([spell(area), spell(price), town] for area, price, town in CASES)]


def with_cell(row, column, value):
    rows = [list(cells) for cells in CLEAN]
    rows[row][column] = value
    return rows


def read(data):
    return read_table(data.encode() if isinstance(data, str) else data)


SAVED = {
    "clean": text(CLEAN),
    "tabs": text(CLEAN, "\t"),
    "Windows line ends": text(CLEAN, end="\r\n"),
    "old Mac line ends": text(CLEAN, end="\r"),
    "all quoted": text(CLEAN, quoting=csv.QUOTE_ALL),
    "decimal commas": text(respelled(lambda x: str(x).replace(".", ",")), ";"),
    "quoted decimal commas": text(respelled(lambda x: str(x).replace(".", ","))),
    "thousands commas": text(respelled("{:,}".format)),
    "thousands points": text(respelled(lambda x: f"{x:,}".translate({44: ".", 46: ","})), ";"),
    "thousands spaces": text(respelled(lambda x: f"{x:,}".translate({44: "\xa0", 46: ","})), ";"),
    "units": text(respelled("{} kg".format)),
    "UTF-8 with a mark": text(CLEAN).encode("utf-8-sig"),
    "UTF-16": text(CLEAN, "\t", "\r\n").encode("utf-16"),
    "Windows code page": text(CLEAN, ";").encode("cp1252"),
    "separator hint": "sep=;\n" + text(CLEAN, ";"),
    "title": text([["Houses, 2024"], [], *CLEAN]),
    "padded title": text([["Houses", "", ""], ["", "", ""], *CLEAN]),
    "row of units": text([NAMES, ["m²", "€", "-"], *CASES]),
    "empty rows": text([*CLEAN[:4], [], ["", "", ""], *CLEAN[4:], [], []]),
    "names again": text([*CLEAN[:4], NAMES, *CLEAN[4:]]),
    "total and footnote": text([*CLEAN, ["Total", 70503.75, ""], ["Source: a survey"]]),
    "spaces": text(CLEAN).replace(",", " , "),
    "letter case": text(with_cell(1, 2, " KÖLN  ")),
    "index": text([["", *NAMES], *([i, *case] for i, case in enumerate(CASES))]),
    "Id": text([["Id", *NAMES], *([7 * i, *case] for i, case in enumerate(CASES))]),
    "last separator": text([[*row, ""] for row in CLEAN]),
    "xlsx": workbook(CLEAN),
    "xlsx after notes": workbook([["Read me"]], [["Houses"], [], *([None, *row] for row in CLEAN)]),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_table_as_people_save_it_reads_like_a_clean_one(data):
    area, price, town = columns = read(data).columns
    assert [(column.name, column.kind) for column in columns] == [
        ("area", "number"), ("price", "number"), ("town", "text"),
    ]  # fmt: skip
    labels = [town.labels[int(place)] for place in town.values]
    assert list(map(list, zip(area.values, price.values, labels, strict=True))) == CASES


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("title", "Left out line 1"),
        ("total and footnote", "Left out lines 17, 18"),
        ("Id", "Left out 'Id'"),
        ("letter case", "'KÖLN' as 'Köln'"),
        ("units", "without their 'kg'"),
        ("decimal commas", "commas as decimal marks"),
        ("xlsx after notes", "'Sheet1'"),
    ],
)
def test_nothing_is_left_out_or_changed_in_silence(name, said):
    assert said in " ".join(read(SAVED[name]).notes)


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (text(with_cell(3, 1, "about 12")), "Line 4, column 'price': 'about 12'"),
        (text(with_cell(3, 1, "inf")), "Line 4, column 'price'"),
        (text(with_cell(3, 0, "46,5"), ";"), "Line 4, column 'area'"),
        (workbook(with_cell(3, 1, "#DIV/0!")), "Line 4, column 'price'"),
        ("a;town\n1.234;x\n2.345;y\n3.456;x", "Line 2, column 'a': '1.234' could have decimals or thousands"),
        (text([*CLEAN[:5], [1, 2], *CLEAN[5:]]), "Line 6 has 2 cells, not 3: it ends before column 'town'"),
        (text([*CLEAN[:5], [1, 2, 3, "x"], *CLEAN[5:]]), "Line 6 has 4 cells, not 3: column 4"),
        (text(CLEAN).replace("Malmö", '"Malmö', 1), "Line 3 has a quotation mark"),
        (text([NAMES]), "no rows"),
        ("town\na\nb\n", "one column"),
        ("", "empty"),
        (bytes(range(256)) * 4, "Save the table as CSV"),
        (workbook(CLEAN)[:900], "damaged workbook"),
        (text([["a", "b"], [1, 2], [3, 4]]), "no column 'town'"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "\n" not in value else "",
)
def test_what_is_broken_or_ambiguous_is_named(data, said):
    with pytest.raises(InputError, match=said):
        examples_from(read(data), "town")


def test_a_broken_column_can_be_left_out():
    examples = examples_from(read(text(with_cell(3, 1, "about 12"))), "Town", ignore=["PRICE"])
    assert examples.inputs == ("area",)


def test_a_row_with_a_gap_is_left_out_by_its_line():
    examples = examples_from(read(text(with_cell(3, 1, "n/a"))), "town")
    assert len(examples.training.y) + len(examples.held_out.y) == 14
    assert examples.notes == ("Left out line 4: no value for 'price'.",)


def test_a_table_without_names_keeps_its_first_row():
    table = read(text(CASES))
    assert (table.rows, table.column("column 1").values[0]) == (15, 40.5)


def test_names_may_be_years():
    table = read(text([[2023, 2024, "town"], *CASES]))
    assert (table.rows, table.columns[0].name) == (15, "2023")


def test_a_quoted_cell_may_hold_separators_and_line_ends():
    assert "a, b, c\nd" in read(text(with_cell(3, 2, "a, b, c\nd"))).column("town").labels


def test_an_input_that_counts_up_is_not_taken_for_an_index():
    assert [column.name for column in read("x,y\n1,1\n2,4\n3,9\n").columns] == ["x", "y"]


def test_a_text_input_becomes_one_input_for_each_label():
    examples = examples_from(read(text(CLEAN)), "price")
    assert examples.features == ("area", "town = Köln", "town = Malmö", "town = Orléans")
    assert (examples.training.x[:, 1:].sum(axis=1) == 1).all()


def test_a_fifth_of_each_class_is_held_out_and_has_no_say_in_the_scaling():
    examples = examples_from(read(text(CLEAN)), "town")
    assert sorted(examples.held_out.y) == [0, 1, 2]
    assert not set(examples.held_out.x[:, 0]) & set(examples.training.x[:, 0])
    scaled = examples.input_scale.apply(examples.training.x)
    assert [*scaled.mean(axis=0), *scaled.std(axis=0)] == pytest.approx([0, 0, 1, 1])


@pytest.mark.parametrize(("scaling", "wanted"), [("standardised", 1.5**0.5), ("normalised", 1)])
def test_a_constant_column_scales_to_zero(scaling, wanted):
    x = np.array([[0.1, 1], [0.1, 2], [0.1, 3]])
    assert scale_of(x, scaling).apply(x) == pytest.approx(np.array([[0, -wanted], [0, 0], [0, wanted]]))


def test_a_zip_bomb_is_refused_unopened():
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(table_file.MAX_UNPACKED_BYTES + 1))
    with pytest.raises(InputError, match="160 MB for a workbook"):
        read(bomb.getvalue())


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (lambda: bytes(table_file.MAX_BYTES + 1), "64 MB"),
        (lambda: "a," * 1500 + "b\n", "1,000 columns"),
        (lambda: "a," * 900 + "b\n" + "1,2\n" * 7000, "6,000,000 cells"),
    ],
)
def test_a_table_that_is_too_large_is_told_the_limit(data, limit):
    with pytest.raises(InputError, match=limit):
        read(data())


@given(
    st.lists(st.tuples(*[st.floats(-1e9, 1e9)] * 2), min_size=1, max_size=8),
    st.sampled_from([(",", "."), ("\t", "."), (";", ","), ("\t", ",")]),
)
def test_numbers_come_back_to_the_last_digit(pairs, style):
    separator, mark = style
    pairs = [(0.5, 0.25), *pairs]
    table = read(
        text([["a", "b"], *([repr(x).replace(".", mark) for x in pair] for pair in pairs)], separator)
    )
    assert list(zip(*(column.values for column in table.columns), strict=True)) == pairs


@given(st.lists(st.lists(st.sampled_from(["", "1", "2,5", "a", "NA", '"', "#", "3 m", "Total"]), max_size=4)))
def test_any_text_is_read_or_refused_in_words(rows):
    try:
        table = read("\n".join(map(";".join, rows)))
        examples = examples_from(table, table.columns[-1].name)
    except InputError:
        return
    assert np.isfinite(examples.training.x).all()
    assert table.summary()["rows"] <= len(rows)
