question: rules
hint: When an example is classified correctly, add 1 to the count of the current vector, not that of the one before.
changes:
  - {find: "counts[-1] += 1", put: "counts[-2] += 1"}
