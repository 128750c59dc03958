"""The policies that courses have, and what staff are told of points that may have been lost unfairly."""

from classes import HALF, REPORT, RIGHT, SUMS, WRONG, Class, hand_in


def test_extra_credit(course):
    extra = '- {name: More, points: 2, extra_credit: true, example: ">>> add(0, -1)\\n-1"}\n'
    course.assignment(SUMS + extra + REPORT.replace("points: 5,", "extra_credit: true,"))
    hand_in(course, sam=RIGHT, kim=HALF, lee=RIGHT)
    course.write({"results/marks/sums.csv": "student,q/Report\nlee,3\n"})
    run = Class(course, "work")
    assert run.totals == {"sam": "12", "kim": "4", "lee": "15"} and "extra credit: 2" in run.read("kim")
    assert run.results("sam")["extra_data"]["max_score"] == 10


def test_a_broken_tests_points_go_to_all_who_handed_in(course):
    broken = '- {name: Broken, points: 3, deduct: 1, example: ">>> add(-1, -1)\\n2"}\n'
    suite = "import solution\ndef test_good(): assert solution.add(1, 1) == 2\ndef test_bad(): assert False\n"
    files = {"reference/solution.py": RIGHT, "add_test.py": suite}
    tests = SUMS + broken + "- {name: Suite, points: 2, pytest: add_test.py}"
    course.assignment(tests, files)
    hand_in(course, sam=RIGHT, kim=HALF, lee=WRONG)
    course.write({"course.yaml": "roster: all.csv\nassignments: {sums: {zero_if_missing: true}}"})
    course.write({"all.csv": "id\nsam\nkim\nlee\nivy\n"})
    Class(course, "work", status=1)
    tests = tests.replace("deduct", "give_points: true, deduct").replace("pytest", "give_points: [test_bad], pytest")
    course.assignment(tests)
    run = Class(course)
    assert run.totals == {"sam": "15", "kim": "9", "lee": "4", "ivy": "0"} and "Everyone gets" in run.read("lee")


def test_missing_work_is_a_zero_once_its_students_time_is_up(course):
    course.assignment(SUMS + REPORT)
    policy = "{due: 2001-01-01, zero_if_missing: true, extensions: {lee: 2999-01-01}}"
    course.write({"course.yaml": f"time_zone: UTC\nroster: all.csv\nassignments: {{sums: {policy}}}"})
    course.write({"all.csv": "id\nsam\nkim\nlee\n", "work/sam/solution.py": RIGHT})
    run = Class(course, "work")
    assert run.totals == {"sam": "", "kim": "0", "lee": ""} and run.rows["kim"]["notes"] == "No submission."
    hand_in(course, kim=RIGHT)
    assert "10 so far" in Class(course, "work").rows["kim"]["notes"]


def test_free_late_days_are_spent_in_the_order_of_the_due_dates(course):
    dues = {"sums": "2031-03-04 23:59", "more": "2031-03-11 23:59"}
    policies = "".join(f"  {name}: {{due: {due}, penalty_per_day: 10%}}\n" for name, due in dues.items())
    course.write({"course.yaml": f"time_zone: UTC\nfree_late_days: 3\nassignments:\n{policies}"})
    for name, day in (("sums", "06"), ("more", "14")):
        course.assignment(SUMS, name=name)
        course.write({f"results/marks/{name}.csv": f"student,submitted\nsam,2031-03-{day}T10:00\n"})
    hand_in(course, sam=RIGHT)
    assert Class(course, "work", assignment="more").totals == {"sam": "10"}
    run = Class(course, "work")
    assert (run.rows["sam"]["sums"], run.rows["sam"]["more"]) == ("10", "8")
    assert "2 free late days, which leaves 1" in run.read("sam")


def test_a_published_report(course):
    later = '- {name: Later, visibility: after_published, example: ">>> add(-4417, 0)\\n-4417"}\n'
    course.assignment(SUMS + later + '- {name: Never, visibility: hidden, example: ">>> add(-9931, 0)\\n-9931"}')
    hand_in(course, sam=HALF)
    course.write({"results/marks/sums.csv": "student,adjustment,reason\nsam,-1,Copied header\n"})
    page = Class(course, "work").read("sam")
    assert "1 test not yet released and 1 hidden test" in page and "Copied" not in page
    for shown in (False, True):
        course.write({"course.yaml": f"assignments: {{sums: {{published: true, show_held_out: {shown}}}}}"})
        page = Class(course).read("sam")
        assert "Copied header" in page and 'id="score">3</b> <span class="soft">/ 12' in page
        assert "not yet" not in page and "9931" not in page and ("4417" in page) == shown


def test_what_may_have_cost_points_unfairly_reaches_staff(course):
    lab = "title: Lab\nfiles: [lab.py]\nquestions: [{id: q, tests: [{name: t, written: A}]}]"
    course.assignment(SUMS + REPORT)
    course.write({"assignments/lab/spec.yaml": lab})
    hand_in(course, copy=WRONG, word=RIGHT, typo="def add(a, b) return a + b", stray=RIGHT, fine=WRONG, long=RIGHT)
    others = {"copy/solution (1).py": RIGHT, "word/report.docx": "", "stray/homework.py": "", "fine/lab.py": "A = 'a'"}
    course.write(others | {f"long/{'报告' * 39}.pdf": "%PDF"}, "work")
    run = Class(course, "work", assignment=None)
    page = (run.folder / "class.html").read_text(encoding="utf-8")
    for student, words in [
        ("copy", "solution (1).py"),
        ("word", "report.docx"),
        ("typo", "SyntaxError"),
        ("stray", "homework.py"),
    ]:
        assert words in run.rows[student]["notes"] and words in page
    assert "3 flagged" in run.text
    assert len([*run.folder.glob("word/sums/submitted-*.docx"), *run.folder.glob("long/sums/submitted-*.pdf")]) == 2


def test_check_knows_of_points_that_are_given_or_extra(course):
    test = '- {name: %s, example: ">>> add(1, 2)\\n3", %s}\n'
    tests = test % ("broken", "give_points: true") + test % ("more", "extra_credit: true")
    course.assignment(tests, {"reference/solution.py": RIGHT, "starter/solution.py": ""})
    checked = course.run("check", "sums")
    assert checked.returncode == 0 and "2 tests worth 1" in checked.stdout, checked.stdout
