question: multiclass
hint: On a mistake you add the example to the right label's weights, but do not subtract it from the predicted label's, and from those alone.
changes:
  - {find: "add(self.weights[guess], x, -1)", put: "pass"}
also:
  - - {find: "max(self.weights, key", put: "max(reversed(self.weights), key"}
