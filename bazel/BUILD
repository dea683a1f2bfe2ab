# Build rules and repository set-up.
