question: rules
hint: On a tied vote you take the nearest of all the neighbours. Take the nearest of those whose labels are in the tie.
changes:
  - find: "labels[votes.argmax()]"
    put: "labels[votes.argmax() if len(set(labels[votes == votes.max()])) == 1 else 0]"
