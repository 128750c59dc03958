hint: >-
  You predict 0 for everything. The weights start at zero, so a score of exactly 0 must count as a mistake,
  or they never change: test with `<= 0`.
changes:
  - {find: "<= 0:", put: "< 0:"}
