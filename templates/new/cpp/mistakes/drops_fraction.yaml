# A known-wrong solution, as changes to the reference. A student whose wrong answers match it gets the hint.
hint: Your mean has lost its fraction. Look at how you divide.
changes:
  - find: static_cast<double>(sum) / count
    put: sum / count
