question: multiclass
hint: You predict one label for everything, as happens when all labels share one dictionary of weights (`dict.fromkeys` does that).
changes:
  - find: "{label: {} for _, label in examples}"
    put: "dict.fromkeys([label for _, label in examples], {})"
also:
  - - {find: "max(self.weights, key", put: "max(reversed(self.weights), key"}
