_target_: groundsight.compat.autorag_plugin.configs.GenerationMetric
description: The raw value of the judge for the whole answer against its best picture
metric: grounding_fidelity
judge: similarity
records: records.jsonl  # a file that gives each question its images, evidence or facts
