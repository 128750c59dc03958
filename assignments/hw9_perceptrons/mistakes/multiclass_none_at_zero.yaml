question: multiclass
hint: When no score is above 0 you give no label. Start the search for the best score below any that can occur.
changes:
  - find: "guess = self.predict(x)"
    put: "guess = self.best(x)"
  - find: "    def predict(self, x):\n        return max("
    put: |2-
          def predict(self, x):
              return self.best(x) if dot(self.weights[self.best(x)], x) > 0 else None

          def best(self, x):
              return max(
also:
  # Training uses that prediction too, and has nothing to subtract from when there is no label.
  - - {find: "guess = self.best(x)", put: "guess = self.predict(x)"}
    - {find: "add(self.weights[guess], x, -1)", put: "add(self.weights.get(guess, {}), x, -1)"}
