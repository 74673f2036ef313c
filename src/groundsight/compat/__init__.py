"""The interfaces of the tools that groundsight replaces, as thin adapters."""
