from autograder import Case, Check, Metric, Verdict, hookimpl
from autograder.checks.base import DataName
from autograder.checks.data import Rows
from autograder.checks.verdict import Part


def pairs(rng, count):
    for size in range(count):
        yield Case({"a": rng.randint(0, 10**size), "b": -(10**size) * 2})


def doubles(rng):
    rows = [((x,), 2 * x) for x in (rng.random() + 1 for _ in range(20))]
    return rows[:15], rows[15:]


def worst(truth, predicted):
    return max(abs(a - b) for a, b in zip(truth, predicted, strict=True))


class Sorts(Check, kw_only=True):
    key = "sorts"
    shorthand = "function"

    function: str
    data: DataName = "line"

    def prepare(self, context):
        return context.materials.draw(context.test, lambda rng: rng.sample(range(1000), 20))

    def run(self, student, context):
        student.write("items.txt", b"3 1 2")
        student.run("open('copy.txt', 'w').write(open('items.txt').read())")
        return student.run(f"{self.function}(items)", items=self.prepare(context)), student.read("copy.txt")

    def score(self, observed, reference, context):
        assert isinstance(context.materials.dataset(self.data).train, Rows)
        assert context.tolerance * 2 == 2e-6 and context.points == 1
        right = observed == (sorted(self.prepare(context)), b"3 1 2")
        verdict = Verdict("passed") if right else Verdict("wrong", "The list is not sorted.")
        return [Part(name="Sorted", verdict=verdict)]


def summary(report):
    return "".join(f"{test.name}: {test.verdict.outcome}\n" for test in report.result.tests)


@hookimpl
def autograder_generators():
    return {"pairs": pairs}


@hookimpl
def autograder_datasets():
    return {"doubles": doubles}


@hookimpl
def autograder_metrics():
    return {"worst_error": Metric("Worst error", worst, higher_is_better=False)}


@hookimpl
def autograder_checks():
    return [Sorts]


@hookimpl
def autograder_reporters():
    return {"summary.txt": summary}
