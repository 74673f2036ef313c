"""Our metrics as a plugin of AutoRAG-Research, which finds the YAML files beside this one."""
