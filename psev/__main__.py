from psev.cli import main

main()
