question: binary
hint: Your perceptron never learns from negative examples. Subtract a negative example that it gets wrong.
changes:
  - {find: "1 if positive else -1", put: "1 if positive else 0"}
