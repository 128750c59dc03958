seed_fingerprint: "950c5c0140b679f0"
time_zone: America/New_York
roster: roster.csv
assignments:
  sums:
    due: 2031-03-04 23:59
    grace: 15 minutes
    penalty_per_day: 10%
    extensions: {"0042": 2 days}
    published: true
