from fsrank.cli.app import main

main()
