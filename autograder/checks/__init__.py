"""Kinds of check: how each talks to student code, and how it judges what came back."""
