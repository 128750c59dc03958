"""The usual assertions on frames, sparse matrices and tensors hold across the wall."""

from importlib.util import find_spec

import pytest

FRAMES = """
    import pandas as pd, scipy.sparse, solution
    df = pd.DataFrame({"a": [1, 2], "b": ["x", None], "when": pd.to_datetime(["2020-01-01", None])}, index=[5, 7])
    def test_frame(): pd.testing.assert_frame_equal(solution.first(df), df[:1])
    def test_series(): pd.testing.assert_series_equal(solution.first(df.a), df.a[:1])
    def test_types(): assert isinstance(solution.first(df.index), pd.Index) and solution.last(df.when) is pd.NaT
    def test_sparse(): assert (solution.first(scipy.sparse.eye(3, format="csr")) != [[1, 0, 0]]).sum() == 0
    def test_input_is_left_alone():
        given = df.copy()
        assert solution.with_c(given) is not given and "c" not in given
    def test_in_place():
        given = df.copy()
        assert solution.add_c(given) is given and given.c.tolist() == [1, 1]
    def test_cells_of_the_students(): assert solution.things().iloc[0].size == 3
"""
FRAMES_WORK = """
    import pandas as pd
    def first(rows): return rows[:1]
    def last(rows): return rows.iloc[-1]
    def with_c(df): return add_c(df.copy())
    def add_c(df):
        df["c"] = 1
        return df
    class Thing:
        size = 3
    def things(): return pd.Series([Thing()])
"""
TENSORS = """
    import torch, solution
    def test_close(): torch.testing.assert_close(solution.double(torch.ones(2)), torch.full((2,), 2.0))
    def test_seed():
        torch.manual_seed(1)
        expected = torch.randn(3)
        torch.manual_seed(1)
        assert torch.allclose(solution.noise(), expected)
    def test_weights():
        net = solution.net()
        net.weight.data.fill_(2)
        assert isinstance(net.weight, torch.nn.Parameter) and net(torch.ones(2)).item() == 4
        solution.learn(net)
        assert net.weight.grad.tolist() == [[1, 1]]
    def test_in_place():
        solution.clear(given := torch.ones(2))
        assert not given.any()
    def test_too_large_to_copy(): assert solution.zeros(20_000_000).numel() == 20_000_000
    def test_backward_proves_nothing(): solution.net()(torch.ones(2)).backward()
"""
TENSORS_WORK = """
    import torch
    def double(x): return 2 * x
    def noise(): return torch.randn(3)
    def net(): return torch.nn.Linear(2, 1, bias=False)
    def learn(net): net(torch.ones(2)).backward()
    def zeros(size): return torch.zeros(size)
    def clear(x): x.zero_()
"""


def suite(course, tests, work, packages):
    files = {"suite.py": tests, "reference/solution.py": work}
    course.assignment("- {name: S, pytest: suite.py}", files, f"packages: [{packages}]\nlimits: {{memory: 2048}}")


def test_frames(course):
    suite(course, FRAMES, FRAMES_WORK, "pandas, scipy")
    graded = course.grade(FRAMES_WORK.replace("df.copy()", "df"))
    assert [name for name, outcome in graded.outcomes.items() if outcome != "passed"] == ["test_input_is_left_alone"]
    assert graded.status == 0, graded.text


@pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch")
def test_tensors(course):
    suite(course, TENSORS, TENSORS_WORK, "torch")
    checked = course.run("check", "sums", "--seeds", 1, "--no-attack")
    assert checked.returncode == 0, checked.stdout
    assert "In 1 test: Gradients do not flow" in " ".join(checked.stdout.split())
