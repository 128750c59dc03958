"""Values that cross the wall: one table of their types, by which they are encoded, decoded and compared.

All but `compare` is also loaded behind the wall, so it imports only the standard library at the top.
"""
