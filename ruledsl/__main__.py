from ruledsl.cli.main import main

main()
