question: binary
hint: Your prediction looks up a weight for a feature that training never saw. Count such a weight as 0.
changes:
  - find: "self.weights = {}"
    put: "self.weights = {feature: 0 for x, _ in examples for feature in x}"
  - find: "dot(self.weights, x) > 0"
    put: "sum(self.weights[feature] * x[feature] for feature in x) > 0"
