"""`groundsight serve`: a checker over HTTP."""
