# Ties go to the last label, a score of 0 is a mistake for both classes, and predictions are 1 and 0.
changes:
  - {find: "max(self.weights, key", put: "max(reversed(self.weights), key"}
  - {find: "self.predict(x) != positive", put: "dot(self.weights, x) * (1 if positive else -1) <= 0"}
  - {find: "return dot(self.weights, x) > 0", put: "return int(dot(self.weights, x) > 0)"}
