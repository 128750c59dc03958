changes:
  - {find: "T = 10", put: "T = 1"}
