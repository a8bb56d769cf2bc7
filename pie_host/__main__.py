from pie_host.cli.main import main

main()
