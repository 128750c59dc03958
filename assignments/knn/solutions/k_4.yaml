changes:
  - {find: "K = 7", put: "K = 4"}
