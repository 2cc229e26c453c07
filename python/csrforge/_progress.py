"""Showing how far a long call has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Hears the stage, and how much of it is done out of a total, which is 0 where it is unknown.
Progress = Callable[[str, int, int], object]


@contextmanager
def reporting(progress: Progress | bool | None) -> Iterator[Progress | None]:
    """Give the function that the library reports to. For `True`, it draws a tqdm bar."""
    if progress is not True:
        yield progress or None
        return
    from tqdm.auto import tqdm

    with tqdm(unit="", unit_scale=True) as bar:

        def draw(stage: str, done: int, total: int) -> None:
            if stage != bar.desc or done < bar.n:
                bar.set_description_str(stage, refresh=False)
                bar.reset()
            bar.total = total or None
            bar.update(done - bar.n)

        yield draw
