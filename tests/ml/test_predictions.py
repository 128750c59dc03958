"""Prediction files as entries write them, and data files as instructors bring them."""

from collections import Counter

import pandas as pd
import pytest

from autograder.checks.context import Materials
from autograder.checks.data import DataSpec, Source, public_positions
from autograder.errors import GraderError
from autograder.ml.predictions import BadPredictions, read_predictions

TRUTH = [1, 0, 0, 1, 1, 0]


def read(text, labels=(0, 1), truth=TRUTH):
    return read_predictions(text.encode() if isinstance(text, str) else text, len(truth), labels, {"-1": "0"})


@pytest.mark.parametrize(
    "text",
    [
        "1\n0\n0\n1\n1\n0",
        "\ufeff1\r\n0\r\n0\r\n1\r\n1\r\n0\r\n\r\n",
        "1\r\r\n0\r\r\n0\r\r\n1\r\r\n1\r\r\n0\r\r\n",
        "label\n1.0\n-0.0\n0.0\n1.0\n1.0\n0.0\n",
        "1.000000000000000000e+00\n-1\n-1.0\n+1\n 1 \n0e0\n",
        'True\nFalse\n"0"\n1,\ntrue\n0\n',
        "0\n1.0\n0.0\n0.0\n1.0\n1.0\n0.0\n",
        "0\n1\n0\n0\n1\n1\n0\n",
        ",0\n0,1\n1,0\n2,0\n3,1\n4,1\n5,0\n",
        "id,label\n1,1\n2,0\n3,0\n4,1\n5,1\n6,0\n",
    ],
)
def test_a_prediction_file_is_read_as_meant(text):
    assert read(text) == TRUTH


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty. It needs 6 rows"),
        ("1\n0\n0\n1\n", "too short: it has 4 predictions for 6 test rows, so row 5 is missing"),
        ("1\n0\n0\n1\n1\n0\n1\n", "too long: it has 7 predictions for 6 test rows, so row 7 is extra"),
        ("1\n0\n31337\n1\n1\n0\n", "Row 3 of the prediction file holds an unknown label"),
        ("1\n0\n0.5\n1\n1\n0\n", "Row 3 of the prediction file holds an unknown label"),
        (b"1\n0\n\xff\x00\n1\n1\n0\n", "(?i)row 3|line 3"),
        ("nan\n1\n0\n0\n1\n1\n0\n", "Row 1 of the prediction file is NaN"),
        ("1\n-inf\n0\n1\n1\n0\n", "Row 2 of the prediction file is infinite"),
        ('1\n""\n0\n1\n1\n0\n', "Row 2 of the prediction file is blank"),
        ("label\n1\n0\n0\n1\n1\n", "If it is a header, a prediction is missing"),
        ("1,0,0,1,1,31337", "Row 1 of the prediction file holds several values"),
        ("1 0 0 1 1 31337", "Row 1 of the prediction file holds several values"),
        ('1\n"31337\n', "line 2 is not valid CSV"),
    ],
)
def test_a_bad_file_gets_the_row_and_the_cause_but_is_never_quoted(text, words):
    with pytest.raises(BadPredictions, match=words) as bad:
        read(text)
    assert "31337" not in bad.value.verdict.message


def test_a_first_0_too_many_is_the_header_of_pandas_whatever_the_truth():
    for truth in ([0, 1, 0, 1], [1, 0, 1, 1]):
        assert read("0\n1\n0\n1\n1\n", truth=truth) == [1, 0, 1, 1]


def test_labels_may_be_words_or_minus_one_and_predictions_numbers():
    assert read("kind\ncat\ndog\n", ("cat", "dog"), ["cat", "cat"]) == ["cat", "dog"]
    assert read("-1\n0\n", (-1, 0), [0, 0]) == [-1, 0]
    assert read("0\n2.5\n-1\n", None, [1.0, 1.0]) == [2.5, -1]
    with pytest.raises(BadPredictions, match=r"Row 2 .* not a number"):
        read(f"1\n{'9' * 350}\n", None, [1.0, 1.0])


ROWS = [((0.5, -1.25, 1200.5), 1), ((1.5, 2.0, 3.5), 0), ((2.5, 0.75, 4.5), 1)]
FRAME = pd.DataFrame([(*x, y) for x, y in ROWS])


def load(folder, seed=1, hold_out=None, **files):
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    spec = DataSpec(train=Source(**{name: name for name in files}), hold_out=hold_out)
    return Materials(folder, seed, {"rows": spec}, {}, {}).dataset("rows")


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(index=False, header=False),
        FRAME.to_csv(index=False),
        FRAME.to_csv(),
        FRAME.to_csv(index=False, header=list("abcy"), float_format="%.6e"),
        "\ufeffWeek 3\r\n\r\n" + FRAME.to_csv(index=False, header=list("abcy"), sep=";", decimal=","),
        FRAME.astype(float).to_csv(index=False, header=False, sep="\t") + "\t\t\t\n",
    ],
)
def test_a_data_file_is_read_as_meant(tmp_path, text):
    assert load(tmp_path, file=text).train.pairs == ROWS


def test_a_first_row_of_small_numbers_is_kept(tmp_path):
    assert load(tmp_path, file="0,1,2\n3,4,5\n").train.pairs == [((0, 1), 2), ((3, 4), 5)]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"file": '0.5,"1,200",a\n0.5,"1,300",b\n'}, "line 1 has '1,200'"),
        ({"file": "0,5;1.200;a\n0,25;1.300;b\n"}, "line 1 has '1.200'"),
        ({"file": "1.5-,2,0\n2.5-,3,1\n"}, "line 1 has '1.5-'"),
        ({"file": "1,2,0\n1,-,1\n1,4,1\n"}, "line 2 has '-'"),
        ({"file": "1,2,0\n1,,1\n1,4,1\n"}, "line 2 does not have the 3 values"),
        ({"file": "1,2,0\n1,3,nan\n"}, "the label of row 2 is nan"),
        ({"features": "1,2\n3,4\n", "labels": "7,1\n8,0\n"}, "several columns"),
        ({"features": "1,2\n3,4\n", "labels": "1\n"}, "has 2 rows, but labels has 1"),
    ],
)
def test_a_doubtful_data_file_is_refused(tmp_path, files, words):
    with pytest.raises(GraderError, match=words):
        load(tmp_path, **files)


def test_held_out_rows_come_from_the_seed_and_leave_the_training_set(tmp_path):
    text = "".join(f"{at},{at // 20}\n" for at in range(40))
    train, test = load(tmp_path, hold_out=0.25, file=text)
    assert len(test.lines) == 10
    assert sorted(train.pairs + test.pairs) == [((at,), at // 20) for at in range(40)]
    assert load(tmp_path, 2, 0.25, file=text).test.lines != test.lines


def test_the_public_part_has_its_share_of_each_label():
    labels = [0] * 70 + [1] * 20 + [2] * 10
    assert Counter(labels[at] for at in public_positions(list(range(100)), labels, 0.3)) == {0: 21, 1: 6, 2: 3}
