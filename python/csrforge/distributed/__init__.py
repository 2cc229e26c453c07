"""Convert on a Dask cluster, to a folder of shards. Needs the `distributed` extra."""

from ._convert import convert

__all__ = ["convert"]
