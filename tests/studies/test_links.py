from vvb_core.studies.links import reach_warning


def test_only_links_that_no_other_machine_can_open_come_with_a_warning():
    for own in ("http://127.0.0.1:8501", "http://localhost", "http://[::1]:8501/"):
        assert "this machine only" in reach_warning(own)
    for shared in ("http://192.168.1.20:8501", "https://lab.example.org/vvb"):
        assert reach_warning(shared) is None
