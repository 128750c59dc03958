# yaml-language-server: $schema=spec.schema.json
title: TITLE
files: [solution.py]               # what a student submits
limits: {time: 2, memory: 512}     # CPU seconds and MiB for each test

questions:
  - id: mean
    title: The mean
    tests:
      # A transcript, as the interpreter prints it.
      - name: Handout example
        points: 2
        example: |
          >>> mean([1, 2, 6])
          3.0

      - name: An empty list
        points: 3
        hint: An empty list has no mean.
        example: |
          >>> mean([])
          Traceback (most recent call last):
          ValueError

      # Whatever reference/solution.py returns for these inputs is right.
      - name: Other lists
        points: 5
        visibility: after_published
        cases:
          code: mean(numbers)
          inputs:
            - numbers: "[5]"
            - numbers: "[1, 2]"
            - numbers: "[-4, 1, 1]"
            - numbers: "[0.5, 0.25, 8, 8]"
