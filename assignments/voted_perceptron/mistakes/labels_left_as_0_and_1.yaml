hint: >-
  You predict 1 for almost everything. With a label of 0 the update adds nothing,
  so turn 0 into -1 before training.
changes:
  - {find: "> 0, 1, -1)", put: "> 0, 1, 0)"}
