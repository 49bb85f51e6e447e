from lmsolve.cli import main

main()
