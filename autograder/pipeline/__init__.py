"""The stages in order, for one submission and for a class: collect, prepare, run, score, store, publish."""
