from vvb_core.cli.console import note, print_table


def test_no_text_commands_the_terminal(capsys):
    said = "No.\x1b[2J\x9b1m"
    note(said)
    print_table(["Reason"], [[said]])
    for shown in capsys.readouterr():
        assert r"No.\x1b[2J\x9b1m" in shown
