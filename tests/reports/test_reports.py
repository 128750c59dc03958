"""Who sees what, and that every output agrees."""

import pytest
from classes import Class
from helpers import ROOT

SECRET = "zebra-4417"
TESTS = f"""
- name: Seen
  example: |
    >>> echo("plain")
    'plain'
- name: Later
  visibility: after_published
  example: |
    >>> echo("{SECRET}")
    '{SECRET}'
- name: Never
  visibility: hidden
  example: |
    >>> echo("{SECRET}")
    '{SECRET}'
- name: Model
  model: {{data: words, train: "None", predict: echo(x), metrics: {{accuracy: 1}}}}
"""
FILES = {"a.csv": "ant,1\nbee,2\n", "b.csv": f"{SECRET},1\n{SECRET},2\n", "reference/solution.py": "# the reference"}
TOP = "datasets: {words: {train: a.csv, test: b.csv, scalar: true}}"
LEAKS = [
    "print(x); raise type(x, (Exception,), {})(x)",
    "return x + '!'",
    "raise ModuleNotFoundError(x, name=x)",
    "exec(compile('1/0', __file__ + x, 'exec'))",
]


@pytest.mark.parametrize("leak", LEAKS)
def test_held_out_inputs_reach_staff_only(course, leak):
    reference = "def echo(x): return x  # the reference"
    course.assignment(TESTS, {**FILES, "reference/solution.py": reference}, TOP)
    source = f"def echo(x):\n    if x == 'plain': return x\n    {leak}\n"
    graded = course.grade(source)
    page = graded.read("report.html")
    assert SECRET not in page + graded.read("results.json")
    assert SECRET in graded.read("staff.html") and SECRET in graded.text
    assert "Later" not in page and "Never" not in page and 'id="score"' not in page
    assert [test["visibility"] for test in graded.results["tests"]] == [
        "visible",
        "after_published",
        "hidden",
        "visible",
    ]

    course.write({"course.yaml": "assignments: {sums: {published: true}}"})
    page = course.grade(source).read("report.html")
    assert "Later" in page and "Never" not in page and SECRET not in page and "# the reference" not in page
    course.write({"course.yaml": "assignments: {sums: {published: true, show_reference: true}}"})
    assert "# the reference" in course.grade(source).read("report.html")


def test_one_point_over_three_tests(course, page):
    tests = "".join(f'      - {{name: t{n}, example: ">>> f({n})\\n{n}"}}\n' for n in range(3))
    spec = f"title: T\nfiles: [solution.py]\nquestions:\n  - id: q\n    points: 1\n    tests:\n{tests}"
    course.write({"assignments/sums/spec.yaml": spec})
    for source, score, written in (("f = abs", 1, "1"), ("def f(n): return n or 9", 0.6667, "0.67")):
        graded = course.grade(source)
        page.goto((graded.folder / "report.html").as_uri())
        assert (graded.score, page.inner_text("#score")) == (score, written)
        assert f"Score: {written}/1" in graded.text


def test_markup_stays_text(course, page):
    course.assignment("- {name: <i>t, example: \">>> f()\\n'<u>'\"}")
    markup = "</pre><script>document.title = 1</script><b id=injected>"
    graded = course.grade(f"def f():\n    print({markup!r})\n    return map(abs, [])", student="<s>é")
    for name in ("report.html", "staff.html"):
        page.goto((graded.folder / name).as_uri())
        text = page.inner_text("main")
        assert all(part in text for part in (markup, "<map object>", "<i>t", "<s>é"))
        assert not page.query_selector("script, #injected, s, u")


def test_pages_are_whole_and_fit_a_phone(course, page):
    graded = course.grade(ROOT / "submissions/bob", assignment="hw9_perceptrons")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    for name in ("report.html", "staff.html"):
        page.goto((graded.folder / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.query_selector("table.confusion") and page.query_selector("svg.gauge")
        assert ("def dot(weights, x)" in page.inner_text("main")) == (name == "staff.html")
    assert len(requests) == 2
    assert page.locator(".source h3").all_inner_texts() == ["Student: perceptrons.py", "Reference: perceptrons.py"]

    page.goto((graded.folder / "report.html").as_uri())
    costs = [int(text.split()[1]) for text in page.locator(".fixes .badge").all_inner_texts()]
    assert costs == [15, 15, 2, 2, 2] and sum(costs) == 100 - graded.score
    assert graded.read("report.html").count("do not subtract it") == 1
    assert page.evaluate("document.documentElement.scrollHeight") < 8 * 700
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert page.evaluate("[...document.querySelectorAll('.scroll')].every(one => one.scrollWidth <= one.clientWidth)")


def test_staff_see_misnamed_files(course):
    course.assignment('- {name: t, example: ">>> 1\\n1"}')
    graded = course.grade({"first.py": "one = 1", "second.py": "two = 2", "knn/run.py": "other = 3"})
    page = graded.read("staff.html")
    assert graded.score == 0 and "<i></i>one = 1" in page and "two = 2" in page and "other = 3" not in page


def test_a_course_overrides_templates_and_a_broken_one_is_our_fault(course):
    course.assignment('- {name: t, example: ">>> 1\\n1"}')
    course.write({"templates/terminal.txt": "{{ result.student }} has {{ result.score | number }}"})
    assert "sam has 1" in course.grade("").text
    course.write({"templates/report.html": "{{ nothing.here }}"})
    graded = course.grade("")
    assert (graded.status, graded.score) == (1, None)
    assert "nothing" in graded.results["extra_data"]["errors"][0]


def test_a_courses_template_is_given_nothing_that_is_for_staff(course):
    reference = f"def echo(x):\n    print('{SECRET} by the reference')\n    return x\n"
    course.assignment(TESTS, {**FILES, "reference/solution.py": reference}, TOP)
    everything = "{{ result }} {{ sections }} {{ reference }} {{ result.flags }}"
    summary = "{% macro summary(result, hidden) %}{{ result }}{% endmacro %}"
    explain = "{% macro explain(test) %}{{ test }}{% endmacro %}"
    course.write({"report.html": everything, "staff.html": everything, "feedback.txt": summary + explain}, "templates")
    course.write({"work/sam/solution.py": "def echo(x): return x + '!'", "roster.csv": "id\nkim\n"})
    run = Class(course, "work", "--roster", "roster.csv")
    results = run.results("sam")
    told = run.read("sam") + results["output"] + results["tests"][0]["output"]
    for words in (SECRET, "by the reference", "not on the roster", "Never"):
        assert words in run.read("sam", "staff.html") and words not in told


def test_a_questions_rule_is_not_blamed_on_the_marker(course, page):
    spec = """
    title: Sums
    files: [solution.py]
    questions:
      - id: q
        all_or_nothing: true
        tests:
          - {name: Style, points: 2, rubric: []}
          - {name: Plot, points: 4, rubric: []}
    """
    sheet = "student,q/Style,q/Plot,q/Style comment\nsam,2,3,Tidy.\n"
    course.write({"assignments/sums/spec.yaml": spec, "work/sam/solution.py": "", "results/marks/sums.csv": sheet})
    run = Class(course, "work")
    page.goto((run.folder / "sam/sums/report.html").as_uri())
    first, second = page.locator(".fixes li").all_inner_texts()
    assert "Staff took" in first and "Plot" in first and "needs all its tests" in second and "Style" in second
    assert run.totals == {"sam": "0"} and run.read("sam").count("Tidy.") == 1


def test_the_terminal_gives_a_hint_once(course):
    tests = [
        f'- {{name: T{at}, points: 1, hint: Add them., example: ">>> add({at}, 1)\\n{at + 1}"}}' for at in (1, 2, 3)
    ]
    course.assignment("\n".join(tests))
    graded = course.grade("def add(a, b):\n    return 0\n")
    assert graded.text.count("Add them.") == 1 and graded.text.count("Hint: As for 1.1, above.") == 2
    assert all("Hint: Add them." in test["output"] for test in graded.tests.values())
