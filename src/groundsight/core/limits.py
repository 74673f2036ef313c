"""The sizes past which input is refused, so that a broken file cannot exhaust the machine."""

MEGABYTE = 2**20

MAX_PIXELS = 150_000_000
MAX_PICTURE_BYTES = 256 * MEGABYTE
MAX_LINE_BYTES = 128 * MEGABYTE
MAX_DOCUMENT_BYTES = 1024 * MEGABYTE
"""For what cannot be read a line at a time: a JSON document, or an Office file once unpacked."""
MAX_SETTINGS_BYTES = MEGABYTE
MAX_NESTING = 100
MAX_ANSWER_CHARACTERS = 1_000_000
MAX_CLAIMS = 5_000
MAX_EVIDENCE = 10_000
MAX_PICTURES_AN_ITEM = 100
"""Of a file that is one item of evidence. Every claim is checked against them all."""
MAX_CLAIM_EVIDENCE_PAIRS = 500_000
"""Every claim is checked against every item, and its result names them all."""
MAX_COMPARED_ITEMS = 1_000
"""Finding near-duplicates compares every pair."""
MAX_ROUGE_WORD_PAIRS = 10**10
