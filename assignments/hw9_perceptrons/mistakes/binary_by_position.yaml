question: binary
hint: Your dot product pairs weights and features by their position in the dictionaries. Pair them by name.
changes:
  - find: "dot(self.weights, x) > 0"
    put: "sum(weight * value for weight, value in zip(self.weights.values(), x.values())) > 0"
also:
  - - {find: "self.predict(x) != positive", put: "(dot(self.weights, x) > 0) != positive"}
