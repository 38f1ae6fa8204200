"""Finding a classifier's columns in a new file."""

import numpy as np
import pytest

from microchoice import InputError, certify_perceptron, verify
from tests.io.common import apply, delimited, npy, rows_of, trained_on, xlsx
from tests.samples import two_clouds

NAMED = {"content": "x,kind,label\n1,u,a\n2,v,b\n"}
UNNAMED = {"content": "1,u,a\n2,u,a\n"}
WITH_ID = {"content": "id,x,y,label\n1,2,3,a\n", "drop": ["id"]}
LABEL_FIRST = {"content": "label,x,y\na,1,2\n", "label": "label"}
WORDS = {"content": "colour,size,label\nred,big,a\nblue,small,b\n", "header": True}
ONE_NUMBER = {"content": "x,label\n1,a\n"}
ONE_WORD = {"content": "city,label\nNew York,a\nLos Angeles,b\n", "header": True}
FROM_ZERO, FROM_ONE = {"content": "1 0:1 2:1\n"}, {"content": "1 1:1 3:1\n"}


@pytest.mark.parametrize(
    ("training", "content", "rows"),
    [
        (NAMED, "kind,other,x\nu,9,5\n", [[5, "u"]]),
        (NAMED, "x,kind,label\n5,7,\n", [[5, "7"]]),
        (NAMED, ",x,kind\n0,5,u\n", [[5, "u"]]),
        (NAMED, "x,kind\n5,\n", [[5, None]]),
        (NAMED, "5,u", [[5, "u"]]),
        (NAMED, "5,new,a", [[5, "new"]]),
        (NAMED, "?,u", [[None, "u"]]),
        (NAMED, ",u,a", [[None, "u"]]),
        (NAMED, "5,\n6,\n", [[5, None], [6, None]]),
        (UNNAMED, "size,kind\n5,u\n", [[5, "u"]]),
        (UNNAMED, "5,u,a,\n", [[5, "u"]]),
        (WITH_ID, "9,2,3\n", [[2, 3]]),
        (WITH_ID, "9,2,\n", [[2, None]]),
        (WITH_ID, ",2,3,a\n", [[2, 3]]),
        (WITH_ID, "2,3\n", [[2, 3]]),
        (LABEL_FIRST, "a,5,6\n", [[5, 6]]),
        (LABEL_FIRST, "a 1:5 2:6\n", [[5, 6]]),
        (WORDS, "red,small", [["red", "small"]]),
        (WORDS, "red,small\n" + "blue,big\n" * 9, [["red", "small"], *[["blue", "big"]] * 9]),
        (WORDS, "size,colour\nbig,red\n", [["red", "big"]]),
        (ONE_NUMBER, "5", [[5]]),
        (ONE_NUMBER, 'x\n5\n""\n6\n""\n', [[5], [None], [6], [None]]),
        (ONE_NUMBER, "x\n1,5\n2,5\n", [[1.5], [2.5]]),
        (ONE_NUMBER, "x,label\n1,5\n2,5\n", [[1], [2]]),
        (ONE_WORD, "city\nNew York\nSan Jose\n", [["New York"], ["San Jose"]]),
        (ONE_WORD, "New York\nSan Jose\n", [["New York"], ["San Jose"]]),
        (FROM_ZERO, "1 2:1\n", [[0, 0, 1]]),
        (FROM_ZERO, "1:5\n", [[0, 5, 0]]),
        (FROM_ONE, "1:5 9:7\n", [[5, 0, 0]]),
        (FROM_ONE, "1\n0\n1 2:5\n", [[0, 0, 0], [0, 0, 0], [0, 5, 0]]),
        ({**FROM_ONE, "drop": ["1"]}, "1 1:4 2:5\n", [[5, 0]]),
        (WITH_ID, "1 0:5\n", [[5, 0]]),
        (WITH_ID, "2:5\n", [[0, 5]]),
    ],
)
def test_columns_are_found(training, content, rows):
    assert rows_of(apply(trained_on(**training), content)) == rows


def test_one_column_with_a_flag_or_in_a_workbook():
    columns = trained_on(**ONE_NUMBER)
    assert rows_of(apply(columns, "1,5\n2,5\n", decimal=",")) == [[1.5], [2.5]]
    assert rows_of(apply(columns, xlsx([["x"], [5], [None], [6]]))) == [[5], [None], [6]]


@pytest.mark.parametrize(
    ("training", "content", "message"),
    [
        (NAMED, "x,sort\n5,u\n", "no column 'kind'"),
        (WORDS, "colour,sise\nred,big\n", "no column 'size'"),
        (NAMED, "x,kind\noops,u\n", "line 2 has 'oops'"),
        (NAMED, "1,2,3,4\n", "4 columns"),
        (WITH_ID, "0,1,2\n5,6,7\n", "--header or --no-header"),
        (WITH_ID, "1 1:5\n", "from 0 or from 1"),
        (WITH_ID, "1:5 3:1\n", "run from 1 to 3"),
        (FROM_ONE, "1:5\n\n2:5\n", "line 2 is empty"),
    ],
)
def test_a_refusal_names_the_cause(training, content, message):
    with pytest.raises(InputError, match=message):
        apply(trained_on(**training), content)


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("classes", [(False, True), (0.0, 1.0), (0.5, 2.0), ("1", "2"), (" no", "NA")])
def test_a_certificate_made_in_python_verifies_against_a_file(named, classes):
    pandas = pytest.importorskip("pandas")
    X, y = two_clouds(rows=60)
    frame, labels = pandas.DataFrame(X, columns=["a", " b", "c"]), np.array(classes)[y]
    if named:
        frame = frame.assign(flag=X[:, 0] > 1, kind=np.where(X[:, 1] > 1, " u", "?"))
    certificate = certify_perceptron(
        frame if named else X, labels, seed=1, max_steps=5, assume="marks-are-classes"
    )
    table = frame.assign(target=labels)
    for content in (table.to_csv(), table.to_csv(index=False, header=False)):
        loaded = apply(certificate.columns, content, certificate.classes)
        assert verify(certificate, loaded.table, loaded.labels).mismatch is None
    unlabelled = apply(certificate.columns, frame.to_csv(index=False) if named else npy(X))
    assert (certificate.predict(unlabelled.table) == certificate.predict(frame if named else X)).all()


def test_a_stray_word_among_boolean_labels_does_not_verify():
    X, y = two_clouds(rows=60)
    certificate = certify_perceptron(X, y == 1, seed=1, max_steps=5)
    content = delimited([*x, label == 1] for x, label in zip(X, y, strict=True)).replace("False", "maybe")
    loaded = apply(certificate.columns, content, certificate.classes)
    assert not verify(certificate, loaded.table, loaded.labels)
