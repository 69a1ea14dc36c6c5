from lofsheet.cli import main

main()
