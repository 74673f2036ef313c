"""The structure of pages and passages: text blocks, tables and charts, each part with its box."""
