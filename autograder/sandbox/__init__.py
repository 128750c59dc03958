"""The wall: run student code in a confined process, and report facts about it, never grades."""
