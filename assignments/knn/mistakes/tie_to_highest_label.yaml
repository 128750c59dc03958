question: rules
hint: >-
  A tied vote goes to the highest label in your code, as it does with `max` over (votes, label) pairs.
  Of the tied labels, choose the one that comes first among the neighbours.
changes:
  - {find: "labels[votes.argmax()]", put: "max(zip(votes, labels))[1]"}
