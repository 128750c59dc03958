# yaml-language-server: $schema=spec.schema.json
title: TITLE
files: [mean.c]                    # what a student submits
limits: {time: 2, memory: 512}     # CPU seconds and MiB for each test
sanitize: true                     # a bad index or pointer fails the test, and its line is shown

questions:
  - id: mean
    title: The mean
    tests:
      # The program reads whole numbers until its input ends, and prints their mean.
      - name: Handout example
        points: 2
        program:
          stdin: 1 2 6
          stdout: "3.00"

      - name: No numbers
        points: 3
        hint: With no numbers there is no mean. Print `none`.
        program:
          stdin: ""
          stdout: none

      - name: A mean that is not whole
        points: 5
        visibility: after_published
        program:
          stdin: -4 1 1
          stdout: "-0.67"
