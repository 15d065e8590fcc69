"""Forms that keep their input on an error, and act once however often they are clicked."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from vvb_core.errors import VvbError
from vvb_core.web.widgets import plain


@dataclass
class _Progress:
    round: int = 0
    has_acted: bool = False
    done: str | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class OnceForm:
    """Gives a form's widgets keys that last until the form has acted, and then starts it afresh.

    A second click stops the run of the first at its next call into Streamlit, and may run beside
    it. So the round is counted in a plain object, under a lock.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._progress: _Progress = st.session_state.setdefault(f"once_{name}", _Progress())
        # Waits for an action under way, or this run would draw a form that is already spent.
        with self._progress.lock:
            self._round = self._progress.round
            has_acted, self._progress.has_acted = self._progress.has_acted, False
        if has_acted:
            st.rerun()  # This run may have read the page's data while the form was acting.

    def key(self, widget: str = "form") -> str:
        return f"{self._name}_{self._round}_{widget}"

    def act(self, action: Callable[[], str | None]) -> bool:
        """Runs `action` unless this round has acted, and keeps its sentence for `show_done`.

        Returns False if it raised a known error, which is shown. Otherwise the caller reruns.
        """
        progress = self._progress
        try:
            with progress.lock:
                if progress.round == self._round:
                    progress.done = action()
                    progress.round, progress.has_acted = progress.round + 1, True
        except VvbError as error:
            progress.done = None
            st.error(plain(str(error).replace("`", "")), icon=":material/error:")
            return False
        return True

    def take_done(self) -> str | None:
        """What the last action returned, once, for whichever run of a double click asks first."""
        done, self._progress.done = self._progress.done, None
        return done

    def show_done(self) -> None:
        if done := self.take_done():
            st.success(plain(done), icon=":material/check:")
