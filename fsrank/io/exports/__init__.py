"""The exports of instruments and pipelines: one module a tool, listed in `catalogue`."""
