"""The command line, one file a command. No other code prints."""
