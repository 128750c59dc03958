"""Python. A submission is prepared by importing it, and its tests are forks of that process."""
