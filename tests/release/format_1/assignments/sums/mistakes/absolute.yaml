question: add
hint: A sum can be negative.
changes:
  - {find: "return a + b", put: "return abs(a + b)"}
