"""Writes legacy CUDA projects whose output is known, and checks their migration.

With the parent folder on PYTHONPATH, `python3 -m generator --help` lists the steps.
"""
