"""A workbook is read as Excel shows it."""

import io
import zipfile
from dataclasses import replace

import pytest

from microchoice import InputError
from tests.io.common import apply, rows_of, train, trained_on, xlsx


def merging(*spans):
    return lambda book: [book.active.merge_cells(span) for span in spans]


def hiding(first, last=None):
    return lambda book: book.active.column_dimensions.group(first, last or first, hidden=True)


def rewritten(content, change, added=()):
    source, stream = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, text in (
            {name: source.read(name).decode() for name in source.namelist()} | dict(added)
        ).items():
            archive.writestr(name, change(text))
    return stream.getvalue()


NAMES, ROWS = ["x", "c", "y"], [[1, "u", "a"], [2, "v", "b"]]


@pytest.mark.parametrize(
    ("cells", "spans", "rows"),
    [
        (
            [NAMES, ROWS[0], [2, None, None], [3, None, "b"]],
            ["B2:B3", "C2:C3"],
            [ROWS[0], [2, "u", "a"], [3, None, "b"]],
        ),
        ([["x", "z", "y"], [1, 2, "a"], [3, None, "b"]], ["A3:B3"], [[1, 2, "a"], [3, 3, "b"]]),
        ([["A title"], NAMES, *ROWS], ["A1:C1"], ROWS),
        ([NAMES, [], ROWS[0], [], ROWS[1]], [f"{c}{r}:{c}{r + 1}" for c in "ABC" for r in (1, 3, 5)], ROWS),
        ([NAMES, *ROWS], ["C1:D1", "C2:D2", "C3:D3"], ROWS),
    ],
    ids=["down", "across", "title", "tall rows", "wide column"],
)
def test_merged_cells(cells, spans, rows):
    assert rows_of(train(xlsx(cells, merging(*spans)))) == rows


def test_a_merged_note_below_the_table_is_not_a_row():
    with pytest.raises(InputError, match="line 4"):
        train(xlsx([["c", "y"], ["u", "a"], ["v", "b"], ["A note"]], merging("A4:B4")), header=True)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("u_x000D_", "u"),
        ("u_x000D_\nv", "u\nv"),
        ("u_x005F_x000D_", "u_x000D_"),
        ("_xD83D__xDE00_", "\U0001f600"),
        ("max005F_1", "max005F_1"),
    ],
)
def test_escapes_leave_no_trace(stored, shown, shared):
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    cell = 't="s"><v>0</v>' if shared else f't="inlineStr"><is><t>{stored}</t></is>'
    content = rewritten(
        xlsx([NAMES, [1, 777, "a"], ROWS[1]]),
        lambda text: text.replace('t="n"><v>777</v>', cell).replace(
            "<Override", f'<Override PartName="/xl/own.xml" ContentType="{kind}"/><Override', 1
        ),
        {"xl/own.xml": f'<sst xmlns="{main}"><si><t>{stored}</t></si></sst>'},
    )
    assert rows_of(train(content))[0] == [1, shown, "a"]


def test_hidden_columns_are_left_out_and_named():
    content = xlsx([[*NAMES, "h", "k"], *([*row, 0, 1] for row in ROWS)], hiding("D", "E"))
    loaded = train(content)
    assert rows_of(loaded) == rows_of(apply(trained_on(content), content, classes="ab")) == ROWS
    assert "Hidden columns, left out: 'D: h', 'E: k'." in loaded.notes


def test_a_hidden_column_that_the_classifier_needs_is_read():
    columns = trained_on(xlsx([NAMES, *ROWS]))
    assert rows_of(apply(columns, xlsx([NAMES, *ROWS], hiding("B", "C")), classes="ab")) == ROWS


def test_a_hidden_column_never_shifts_columns_matched_by_position():
    columns, content = trained_on("1,2,0\n3,4,1\n"), xlsx([[5, 6, 0], [7, 8, 1]], hiding("A"))
    with pytest.raises(InputError, match="unhide or delete"):
        apply(columns, content)
    assert rows_of(apply(replace(columns, reading=None), content)) == [[5, 6], [7, 8]]


def test_hidden_rows_are_read_and_counted():
    loaded = train(xlsx([NAMES, *ROWS], lambda book: book.active.row_dimensions.group(3, 3, hidden=True)))
    assert rows_of(loaded) == ROWS
    assert "Hidden rows, read like the others: 1." in loaded.notes


def test_strict_open_xml_is_refused_by_name():
    usual, strict = "schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"
    with pytest.raises(InputError, match="Strict Open XML"):
        train(rewritten(xlsx([NAMES, *ROWS]), lambda text: text.replace(usual, strict)))
