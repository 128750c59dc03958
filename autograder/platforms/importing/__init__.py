"""`autograder import`: another grader's assignment into one of ours."""
