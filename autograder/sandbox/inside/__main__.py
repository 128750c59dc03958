"""Run as a script, to start `server` or `child` with nothing of the judge's on the path."""

import os
import sys

if __name__ == "__main__":
    package = type(sys)("autograder")
    package.__path__ = [os.path.dirname(os.path.dirname(os.path.dirname(__file__)))]
    sys.modules["autograder"] = package
    del sys.path[0], globals()["__file__"]  # multiprocessing would have its workers run that file
    __import__(f"autograder.sandbox.inside.{sys.argv[1]}", fromlist=["main"]).main()
