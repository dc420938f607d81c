"""The compiled inner loops: forward passes and back-propagation for many small networks.

Numba's cache notices edits only to the file that holds a kernel. After editing `lanes.py`, delete
this folder's `__pycache__`.
"""
