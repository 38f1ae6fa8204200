"""Separators, headers, titles, numbers and labels in text tables."""

import csv
import gzip

import pytest
from threadpoolctl import threadpool_limits

from microchoice import InputError
from microchoice.io.content import read_content
from microchoice.io.read import read_training
from tests.io.common import delimited, rows_of, train

TWO = [[1.5, 2.5, "a"], [3.5, 4.5, "b"]]
CLEAN = "x,y,label\n1.5,2.5,a\n3.5,4.5,b\n"
TWELVE = [[(i * 7 % 12) + 0.5, (i * 5 % 12) + 0.25, "ab"[i % 2]] for i in range(12)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.strip(),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",", " , "),
        gzip.compress(CLEAN.encode("utf-8-sig"), mtime=0),
        '\ufeff"x","y","label"\n1.5,2.5,"a"\n3.5,4.5,"b"\n',
        '"x" ,"y" ,"label" \n1.5,2.5,"a" \n3.5,4.5,"b" ',
        "sep=:\nx:y:label\n1.5:2.5:a\n3.5:4.5:b\n",
        "x;y;label\n1,5;2,5;a\n3,5;4,5;b\n",
        "x\ty\tlabel\n1,5\t2,5\ta\n3,5\t4,5\tb\n",
        "  x    y label\n1,5  2,5     a \n3,5\t4,5     b\n",
        "x y label\n1.5 2.5 a\n3.5 4.5 b\n",
        "# x,y,label\n1.5,2.5,a\n3.5,4.5,b\n",
        "My data file\n" + CLEAN.replace(",", ", "),
        "Export, May, final\nx;y;label\n1,5;2,5;a\n3,5;4,5;b\n",
        "One\nTwo\nThree\nFour\n\n" + CLEAN,
        "Survey,,\n,,\nx,y,label\n\n1.5,2.5,a\n,,\n3.5,4.5,b\n,,\n",
        ",x,y,label\n,1.5,2.5,a\n,3.5,4.5,b\n",
        ",x,y,label\n0,1.5,2.5,a\n1,3.5,4.5,b\n",
        "Unnamed: 0,x,y,label\n7,1.5,2.5,a\n3,3.5,4.5,b\n",
        '"","x","y","label"\n"Mazda RX4",1.5,2.5,"a"\n"Fiat 128",3.5,4.5,"b"\n',
        '"x" "y" "label"\n"1" 1.5 2.5 "a"\n"2" 3.5 4.5 "b"\n',
        "x\ty\tlabel\nfirst\t1.5\t2.5\ta\nsecond\t3.5\t4.5\tb\n",
    ],
)
def test_variants_with_a_header(content):
    loaded = train(content)
    assert (loaded.table.origin.header, rows_of(loaded)) == (("x", "y", "label"), TWO)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("1.5,2.5,a\n3.5,4.5,b", TWO),
        ("1,5;2,5;a\n3,5;4,5;b", TWO),
        ("1,5 2,5 a\n3,5 4,5 b", TWO),
        ("1,5\t2,5\ta\n3,5\t4,5\tb", TWO),
        ("Survey of May\n\n1.5,2.5,a\n3.5,4.5,b\n", TWO),
        ("Survey,,\n1.5,2.5,a\n3.5,4.5,b\n", TWO),
        ("My data file\n1.5, 2.5, a\n3.5, 4.5, b\n", TWO),
        ("1,2,3\n4,5,6\n", [[1, 2, 3], [4, 5, 6]]),
        (",,a\n" + delimited(TWO), [[None, None, "a"], *TWO]),
        ("?,NA,a\n" + delimited(TWO), [[None, None, "a"], *TWO]),
        (",7,b\n" + delimited(TWO), [[None, 7, "b"], *TWO]),
        (",,1\n1,2,0\n3,4,1\n", [[None, None, 1], [1, 2, 0], [3, 4, 1]]),
        ("red,no\nblue,no\nred,yes\n", [["red", "no"], ["blue", "no"], ["red", "yes"]]),
        ("1,,2,a\n3,,4,b\n", [[1, None, 2, "a"], [3, None, 4, "b"]]),
    ],
)
def test_no_row_is_lost_without_a_header(content, rows):
    loaded = train(content)
    assert (loaded.table.named, rows_of(loaded)) == (False, rows)


@pytest.mark.parametrize("header", ["0,1,label", "400,410,class", "2019,2020,class", "x,y,"])
def test_unusual_names_are_not_a_row(header):
    assert rows_of(train(f"{header}\n{delimited(TWELVE)}")) == TWELVE


@pytest.mark.parametrize("index", [False, True])
def test_the_default_names_of_pandas(index):
    rows = [[x, y, int(label == "a")] for x, y, label in TWELVE]
    frame = pytest.importorskip("pandas").DataFrame(rows)
    assert rows_of(train(frame.to_csv(index=index))) == rows


def test_a_table_of_text():
    rows = [["dark red", "yes"], ["light blue", "no"], ["dark red", "no"], ["light blue", "yes"]]
    assert rows_of(train(delimited([["colour name", "sold"], *rows]))) == rows


@pytest.mark.parametrize(
    "content",
    [
        "colour,sold\nred,yes\nblue,no\n",
        "red,yes\nblue,no\nred,no\n",
        "text,spam\nhello,ham\nbuy now,spam\nhi,ham\n",
        "0,1,label\n0.5,0.7,a\n0.1,0.3,b\n",
        "x,2020,class\n" + delimited(TWELVE),
        "2019,2020,2021\n" + delimited([[x, y, int(label == "a")] for x, y, label in TWELVE]),
    ],
)
def test_a_doubtful_first_row_is_settled_by_a_flag(content):
    with pytest.raises(InputError, match=r"line 1 could hold .* --header or --no-header"):
        train(content)
    assert train(content, header=True).table.rows == content.count("\n") - 1


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "5.5"], [1234, 5.5]),
        (["1,234", "5,5"], [1.234, 5.5]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1.234", "5.678"], [1.234, 5.678]),
        (["1,234,567", "1,234"], [1234567, 1234]),
        (["0,123", "1 234"], [0.123, 1234]),
        (["12.5%", "−3", "$4", "5 €", "1E3"], [0.125, -3, 4, 5, 1000]),
        ([" ? ", "NA", " ", "nan", "1"], [None, None, None, None, 1]),
        (["TRUE", "false", ""], [1, 0, None]),
        (["caf\u00e9", "cafe\u0301"], ["café", "café"]),
        (["1_0", "2_0"], ["1_0", "2_0"]),
        (["A", "B", "7", "NA"], ["A", "B", "7", None]),
        (['"say ""no"" ; twice"', '"two\nlines"'], ['say "no" ; twice', "two\nlines"]),
        (["w" * 300_000, "v"], ["w" * 300_000, "v"]),
    ],
    ids=lambda cells: str(cells)[:30],
)
def test_cells(cells, values):
    limit = csv.field_size_limit()
    loaded = train(delimited([["x", "n", "label"], *([cell, 1, "a"] for cell in cells)], ";"))
    assert [row[0] for row in rows_of(loaded)] == values
    assert csv.field_size_limit() == limit


def test_a_decimal_comma_far_down_another_column_counts():
    assert rows_of(train("x;y;label\n" + "1.234;1;a\n" * 600 + "2;0,5;b\n"))[0] == [1234, 1, "a"]


@pytest.mark.parametrize(("decimal", "value"), [(".", 1234), (",", 1.234)])
def test_a_doubtful_comma_is_settled_by_a_flag(decimal, value):
    content = 'x,label\n7,a\n"1,234",b\n'
    with pytest.raises(InputError, match=r"'1,234' on line 3.*--decimal"):
        train(content)
    assert rows_of(train(content, decimal=decimal))[1] == [value, "b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("x,label\n1,5,a\n3,4,b\n", "line 1 has 2 cells"),
        ("x,label\n1,1.23457E+18\n2,5\n", "too large .* --text"),
        ("x,label\n1,0\n2,1\n3,Total\n", "the labels are numbers, but for 'Total' on line 4"),
        ("x,label\n", "a header but no rows"),
        ("x\n1\n2\n", "needs a feature column and a label"),
        ("x,x,label\n1,2,a\n", "more than one column is named 'x'"),
        ("x,label\n1,a\n\noops,b\n3,a\n", "line 4 has 'oops'"),
        ("oops,a\n1,a\n2,b\n", "line 1 could hold"),
        ("x,label\n" + "".join(f"{i},a\n-,b\n-,a\n" for i in range(30)), "line 3 has '-'"),
        ("x;label\n1,5;a\n2,5;a\n3.5;b\n", "line 4 has '3.5'"),
        (CLEAN + "5.5,6", "line 4 has 2 cells"),
        (CLEAN + "5,5,6,a\n", "line 4 has 4 cells"),
        ("x,y,label\n1,a\n" + delimited(TWO * 2), "line 2 has 2 cells"),
        ("1,a\n" + delimited(TWO * 2), "line 1 has 2 cells"),
        (CLEAN + '5,6,"a\n7,8,b\n', "line 4 has a stray or unclosed quote"),
        (CLEAN + '5,6,"a\n7,8,b"\n', "line 4 has a stray or unclosed quote"),
        ("x,y,label\n1,2,\n3,4,\n", "label, in column 'label', is missing on line 2"),
        ("x,label\n1,Yes\n2,no\n3,yes \n", "'Yes', 'yes' are nearly identical .see 'yes' on line 4"),
        ("x,label\n1,<=50K\n2,>50K\n3,<=50K.\n", r"'<=50K', '<=50K\.' are nearly identical"),
        ("x,label\n1,é\n2,é".encode("utf-16")[:-1], "--encoding"),
        (b"BZh9\0\0\1", "not text"),
        (b"x,y\n1,a\0b\n2,c\n", "not text"),
    ],
)
def test_a_refusal_names_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        train(content)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Survey\n" + CLEAN, "Title lines skipped: 1 ('Survey')."),
        (CLEAN.replace("a\n3", "a\n\n,,\n3"), "Empty rows skipped: 2."),
        ("1,2,\n3,4,\n", "Empty, unnamed columns skipped: 1."),
        (",x,label\n0,1,a\n1,2,b\n", "The first column, an unnamed row index, was skipped."),
        ("x,label\n?,a\n1,b\n", "Missing cells: 1. Their rows are kept."),
        ("x,n,label\nu,1,a\nv,2,b\n", "Text columns, one-hot coded (levels): 'x' (2)."),
    ],
)
def test_what_is_skipped_or_interpreted_is_echoed(content, note):
    assert train(content).notes[1:] == (note,)


def test_nearly_identical_categories_are_pointed_out():
    notes = train("n,city,label\n1,Paris,a\n2,PARIS,b\n").notes
    assert notes[-1] == "Nearly identical values, kept as different levels: 'Paris', 'PARIS'."


def test_an_unnamed_first_column_of_measurements_is_kept():
    assert rows_of(train(",y,label\n1.5,2.5,a\n3.5,4.5,b\n")) == TWO


@pytest.mark.parametrize(("feature", "other"), [("0,5", "2"), ("0.5", "2,5"), ("1", "2,5")])
def test_labels_take_the_decimal_mark_that_they_show_or_else_that_of_the_features(feature, other):
    assert train(f"x;label\n{feature};1.500\n7;{other}\n").labels[0] == 1500


def test_long_labels_keep_their_digits():
    assert train(f"x,label\n1,{2**53 + 1}\n2,{2**53}\n").labels.tolist() == [2**53 + 1, 2**53]


def test_flags_choose_columns_by_name_or_number():
    loaded = train("id,sort,zip,x\n1,+1,007,5\n2,1.0,7,6\n", label="2", drop=["id"], text=["zip"])
    assert (rows_of(loaded), loaded.unused) == ([["007", 5, 1], ["7", 6, 1]], ("id",))


def test_a_very_wide_table():
    width = 20_000
    loaded = train(delimited([[f"f{i}" for i in range(width)], ["1.5"] * width]))
    assert loaded.table.numbers.shape == (1, width - 1)


def test_limits_on_size_and_width(tmp_path, monkeypatch):
    (path := tmp_path / "bomb.gz").write_bytes(gzip.compress(bytes(2**21)))
    with pytest.raises(InputError, match="limit of 1 MiB"):
        read_content(str(path), 2**20)
    monkeypatch.setattr("microchoice.data.encoding.MAX_COLUMNS", 1)
    with pytest.raises(InputError, match="the limit is 1"):
        train(CLEAN)


@pytest.mark.parametrize("name", ["absent.csv", ""])
def test_a_file_that_cannot_be_opened(tmp_path, name):
    with pytest.raises(InputError, match="cannot read the file"):
        read_training(str(tmp_path / name))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("word", ["é", "Orléans", "µm ±½ €", "“ß” – Ø"])
def test_any_encoding_but_utf_8_must_be_named(encoding, word):
    text = delimited([["x", "label"], [1, word]])
    with pytest.raises(InputError, match="--encoding"):
        train(text.encode(encoding))
    for loaded in (
        train(text.encode(encoding), encoding=encoding),
        train(text),
        train(text.encode("utf-8-sig")),
    ):
        assert rows_of(loaded) == [[1, word]]


def test_among_prose_a_cell_that_could_be_rows_is_pointed_out(tmp_path):
    file = tmp_path / "notes.csv"
    file.write_text('note,y\n"a\nb",0\n"c\nd",1\n"e,0\nf",1\n')
    notes = read_training(str(file)).notes
    assert any("1 could be rows between stray quotes, first on line 6" in note for note in notes)


@pytest.mark.parametrize(
    ("head", "row", "foot"),
    [
        (" age | ill \n-----+-----\n", "  {} | {}\n", "(6 rows)\n\n"),
        ("age|ill\n", "{}|{}\n", "(6 rows)\n"),
        ("age,ill\r\n---,---\r\n", "{},{}\r\n", "\r\n(6 rows affected)\r\n"),
        ("age  ill\n---  ---\n", "{}   {}\n", ""),
        ("+-----+-----+\n| age | ill |\n+-----+-----+\n", "|  {} | {}   |\n", "+-----+-----+\n"),
        ("| age | ill |\n|----:|:----|\n", "|  {} | {}   |\n", ""),
    ],
    ids=["psql", "psql -A", "sqlcmd", "sqlite3 -column", "mysql -t", "markdown"],
)
def test_what_an_sql_shell_draws_around_a_table_is_no_data(head, row, foot):
    rows = [[40 + place, "ft"[place % 2]] for place in range(6)]
    loaded = train(head + "".join(row.format(*cells) for cells in rows) + foot)
    assert (loaded.table.names, rows_of(loaded)) == (("age",), rows)
    assert "skipped" in " ".join(loaded.notes)


def test_a_count_of_rows_that_is_wrong_is_refused():
    with pytest.raises(InputError, match="counts 4 rows, but the table has 3"):
        train("age|ill\n40|f\n41|t\n42|f\n(4 rows)\n")


def test_a_first_row_of_minus_signs_is_data():
    assert rows_of(train("a,b,c,y\n-,-,-,-\n+,-,+,+\n-,+,+,-\n", header=True))[0] == ["-"] * 4


def test_pieces_and_threads_do_not_show(monkeypatch):
    rows = [[f"w{i % 3}", i / 8, f'"{i},5"', '"a\nb"', i % 7 or "", -i, i % 2] for i in range(3000)]
    content = "t,u,v,w,x,z,y\n" + delimited(rows[:2000]) + "\nw0,1,2,c,3,4,0,,\n" + delimited(rows[2000:])
    whole = train(content)
    assert rows_of(whole)[2999] == ["w1", 2998 / 8, 2998.5, "a\nb", 2, -2998, 0]
    for name in ("delimited._BLOCK", "features._MANY_ROWS", "numerals._ROWS_AT_ONCE"):
        monkeypatch.setattr(f"microchoice.io.{name}", 700)
    with threadpool_limits(3):
        cut = train(content)
    assert (rows_of(cut), cut.notes, cut.table.reading) == (rows_of(whole), whole.notes, whole.table.reading)
