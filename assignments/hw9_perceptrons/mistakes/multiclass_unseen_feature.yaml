question: multiclass
hint: Your prediction looks up a weight for a feature that training never saw. Count such a weight as 0.
changes:
  - find: "{label: {} for _, label in examples}"
    put: "{label: {f: 0 for x, _ in examples for f in x} for label in dict.fromkeys(y for _, y in examples)}"
  - find: "dot(self.weights[label], x))"
    put: "sum(self.weights[label][feature] * x[feature] for feature in x))"
