"""The Ray engine: the local engine's own parser and scorer, run by Ray Data.

Inputs and results pass through the driver, so the nodes need no shared disk.
"""
