from rnnlab.command import main

main()
