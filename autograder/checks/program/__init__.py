"""`program`: run the student's file as a program, give it input, and compare what it prints and writes."""

from .check import Program

__all__ = ["Program"]
