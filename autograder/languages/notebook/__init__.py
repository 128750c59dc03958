"""Jupyter notebooks, which run without a kernel."""
