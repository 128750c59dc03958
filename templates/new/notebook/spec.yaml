# yaml-language-server: $schema=spec.schema.json
title: TITLE
files: [lab.ipynb]                 # what a student submits
packages: []                       # what it may import, such as [numpy, pandas, matplotlib]
limits: {time: 2, cell: 30}        # CPU seconds for each test, and for each cell

questions:
  - id: total
    title: The total
    at: total                      # its tests run where the notebook checks `total`; without this, at the end
    tests:
      - name: The sum
        points: 2
        example: |
          >>> total
          108

  - id: mean
    title: The mean
    at: mean
    tests:
      - name: Handout example
        points: 2
        example: |
          >>> mean([1, 2, 6])
          3.0

      # Whatever reference/lab.ipynb returns for these inputs is right.
      - name: Other lists
        points: 4
        visibility: after_published
        cases:
          code: mean(numbers)
          inputs:
            - numbers: "[5]"
            - numbers: "[1, 2]"
            - numbers: "[-4, 1, 1]"

  - id: median
    title: Mean or median
    tests:
      - name: Written answer
        rubric:
          cell: Question 3         # staff see the notebook from the cell with these words
          criteria:
            - {title: Names outliers or skew, points: 2}
