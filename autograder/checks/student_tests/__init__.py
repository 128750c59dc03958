"""`student_tests`: the student's pytest file, run on the course's right and wrong solutions, its targets.

check, targets, runner      in the worker, which passes each call on unread
session, stand_ins          in the student's process, where pytest runs
inside/target               in a process of the target's, which alone decides what may be asked of it
inside/wire                 in both
"""
