# The echo provider returns the prompt, so this runs with no key. The second test fails.
providers: [echo]
prompts: ["{{answer}}"]
defaultTest:
  vars:
    question: When did the bridge open?
    context: The bridge opened in 1932.
  assert:
    - type: python
      value: file://promptfoo_assertion.py
tests:
  - vars: {answer: The bridge opened in 1932.}
  - vars: {answer: The bridge opened in 1987.}
