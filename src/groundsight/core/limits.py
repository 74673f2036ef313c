"""The sizes past which input is refused, so that a broken file cannot exhaust the machine."""

MAX_PIXELS = 150_000_000
MAX_PICTURE_BYTES = 256 * 2**20
MAX_LINE_BYTES = 256 * 2**20
MAX_ANSWER_CHARACTERS = 1_000_000
MAX_CLAIMS = 5_000
MAX_EVIDENCE = 10_000
