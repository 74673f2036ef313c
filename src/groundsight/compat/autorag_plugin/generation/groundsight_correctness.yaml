_target_: groundsight.compat.autorag_plugin.configs.GenerationMetric
description: Whether the final answer agrees with a gold answer
metric: correctness
judge: local
records: null  # a file that gives each question its images, evidence or facts
