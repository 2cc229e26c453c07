"""Figures and names, as the table and the chart show them."""

from typing import Any


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def describe_hardware(machine: dict[str, Any]) -> str:
    host = f"{machine['threads']} threads, {machine['memory_bytes'] / 2**30:.0f} GiB"
    return f"{machine['gpu'] or 'no GPU'}; CPU: {machine['cpu']}, {host}"
