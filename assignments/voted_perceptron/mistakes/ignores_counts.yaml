question: rules
hint: Count the examples that each vector gets right before it is replaced, and multiply its vote by that count.
changes:
  - {find: "counts[-1] += 1", put: "pass"}
