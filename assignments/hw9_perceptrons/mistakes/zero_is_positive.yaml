question: binary
hint: Your prediction treats a score of 0 as positive. It should be True only when the score is above 0.
changes:
  - {find: "dot(self.weights, x) > 0", put: "dot(self.weights, x) >= 0"}
