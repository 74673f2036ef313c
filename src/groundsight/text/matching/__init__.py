"""The rules by which `groundsight.text.answers` compares an answer with a reference."""
