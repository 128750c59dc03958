title: Words
files: [words.py]
questions:
  - id: shout
    tests:
      - {name: Upper, points: 4, example: ">>> shout('a')\n'A'"}
      - {name: Empty, points: 1, visibility: hidden, example: ">>> shout('')\n''"}
