"""Long work started from a page, run as subprocesses with stored progress."""
