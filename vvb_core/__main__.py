from vvb_core.cli.main import main

main()
