question: rules
hint: >-
  A tied vote goes to the lowest label in your code, as it does with `np.bincount(...).argmax()` and
  `scipy.stats.mode`. Of the tied labels, choose the one that comes first among the neighbours.
changes:
  - {find: "labels[votes.argmax()]", put: "np.bincount(labels).argmax()"}
