question: multiclass
hint: Your code compares labels with each other, as sorting them or `max` over (score, label) pairs does. Compare scores only.
changes:
  - {find: "max(self.weights, key", put: "max(sorted(self.weights), key"}
