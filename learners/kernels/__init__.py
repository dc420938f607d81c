"""The compiled inner loops: forward passes and back-propagation for many small networks.

A kernel is built from this folder alone, and is given everything else as an argument. That is what
lets `running.kernel` know when a cached kernel is out of date.
"""
