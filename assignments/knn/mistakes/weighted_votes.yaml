question: rules
hint: Give each of the k neighbours one vote. Distance matters only for choosing them, and for breaking a tie.
changes:
  - find: "vote(labels[order[:K]])"
    put: "np.bincount(labels[order[:K]], distances(rows, query)[order[:K]] ** -0.5).argmax()"
