"""Possible worlds, and who can tell which apart, held in three ways behind one interface.

`listed` suits arithmetic, `counted` suits large classes where all see all, and `diagrams` suits
many yes-or-no variables. Only `diagrams` imports oxidd.
"""
