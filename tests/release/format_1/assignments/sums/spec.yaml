title: Sums
files: [solution.py]
limits: {time: 5, memory: 512}
tolerance: 1e-6
provided: [given.py]
data_module: course_data
datasets:
  line: {train: data/train.csv, test: data/test.csv}
questions:
  - id: add
    title: Addition
    points: 6
    tests:
      - name: Small
        hint: Add the two numbers.
        example: |
          >>> add(1, 2)
          3
          >>> add("a", 1)
          Traceback (most recent call last):
          TypeError
      - name: Generated
        cases: {code: "add(a, b)", generator: pairs, options: {count: 6}}
      - name: Listed
        visibility: after_published
        cases:
          code: add(a, b)
          inputs: [{a: "0.1", b: "0.2"}, {a: "-1", b: "-2"}]
  - id: kinds
    tests:
      - {name: Program, program: {stdin: "4", stdout: "Number? 8"}}
      - {name: Suite, points: 2, pytest: sums_test.py}
      - {name: Own check, sorts: ordered}
      - {name: Model, model: {data: line, train: learn(train), predict: model(x), metrics: {worst_error: 0.01}}}
      - {name: Drawn, model: {data: doubles, train: learn(train), predict: model(x), metrics: {worst_error: 0.01}}}
      - {name: Hardest, written: {variable: feedback, placeholder: Type here.}}
  - id: report
    tests:
      - name: Report
        points: 5
        rubric: [{title: Method, points: 3}, {title: Plot, points: 2}]
