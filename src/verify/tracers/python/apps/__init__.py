"""Lists the routes and commands of the project's applications, and gives them input through their framework."""
