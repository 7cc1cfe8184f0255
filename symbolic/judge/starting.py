"""What is forgotten before a new file or claim is checked."""

from symbolic.terms import memory, sharing

MAX_RECENT_TERMS = 100_000
"""Past this many, the caches are emptied."""


def start_a_check() -> None:
    """Forget the searches that failed, since they may only have run out of time, and keep memory bounded."""
    memory.forget_failures()
    if len(sharing.recent) > MAX_RECENT_TERMS:
        memory.forget_everything()
