question: rules
hint: >-
  This looks like Manhattan distance, the sum of absolute differences. Euclidean distance squares the
  differences, adds them up, and only then takes the root.
changes:
  - {find: "((rows - query) ** 2)", put: "np.abs(rows - query)"}
